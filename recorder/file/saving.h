/* When records reach a file that is not mapped: when their chunk is full, ten times a second while
 * there is activity, and before the program learns that work has finished. For a mapped file these
 * functions do nothing. */
#pragma once

#include "recorder/recorder.h"

extern HIDDEN struct saving {
  uint64_t next_due; /* in ticks */
  /* Counts of essential records. */
  uint64_t written;
  uint64_t saved;
} saving;

void saving_flush_all(uint64_t now);
void saving_catch_up(void);
/* Lets go of the parent's state in a forked child. */
void saving_forget(void);

static inline void saving_flush_if_due(uint64_t now) {
  if (UNLIKELY(now >= LOAD_RELAXED(saving.next_due)))
    saving_flush_all(now);
}

/* For after a record that a kill must not lose, such as a command's. */
static inline void saving_mark_essential(struct chunk_writer *writer) {
  if (UNLIKELY(writer->needs_saving)) {
    STORE_RELEASE(writer->has_essentials, true);
    __atomic_fetch_add(&saving.written, 1, __ATOMIC_RELEASE);
  }
}

static inline bool saving_is_behind(void) {
  return LOAD_RELAXED(saving.written) != LOAD_ACQUIRE(saving.saved);
}

static inline void saving_flush_essentials(void) {
  if (UNLIKELY(saving_is_behind()))
    saving_catch_up();
}

/* Round a call that waits for the device, so that a hang shows the call and the work in flight. */
static inline void saving_enter_wait(bool work_in_flight) {
  struct chunk_writer *writer = recorder_thread_writer;
  if (writer && UNLIKELY(writer->needs_saving) && (work_in_flight || saving_is_behind()) &&
      writer->chunk->call_type) {
    STORE_RELAXED(writer->is_waiting, true);
    saving_mark_essential(writer);
    saving_catch_up();
  }
}

static inline void saving_leave_wait(void) {
  struct chunk_writer *writer = recorder_thread_writer;
  if (writer && UNLIKELY(writer->is_waiting)) {
    STORE_RELAXED(writer->is_waiting, false);
    saving_mark_essential(writer);
  }
  saving_flush_essentials();
}
