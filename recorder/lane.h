/* A lane is a series of chunks with one writer at a time, so writing takes no lock.
 * Each thread has one. When the thread ends, the next new thread carries on in the same chunk. */
#pragma once

#include "recorder/encode.h"
#include "recorder/storage.h"

struct lane {
  struct gtap_chunk *chunk; /* `stand_in` while the file has no room */
  uint8_t *cursor;
  uint8_t *end; /* at the cursor while nothing may be written */
  struct gtap_header *header;
  uint32_t thread;
  enum gtap_chunk_kind kind;
  bool is_busy; /* while it is written to, in case a signal handler interrupts that */
  /* For recorder/saving.h. */
  bool needs_saving;
  bool has_essentials;
  bool is_waiting;
  struct chunk_place place;
  uint64_t bytes_so_far;
  uint64_t unreported_losses;
  uint64_t retry_at_ns;
  struct lane *next;
  struct lane *next_idle;
  struct gtap_chunk stand_in;
  struct codec codec;
};

/* Returns NULL if memory runs out. The result file must exist. */
struct lane *lane_create(enum gtap_chunk_kind kind);
/* An idle or new lane, now belonging to the calling thread. */
struct lane *lane_adopt(void);
void lane_hand_back(struct lane *lane);

/* Makes room for `needed` bytes, and returns the lane to write to, which may be another. If there
 * is no room, counts one lost record and returns NULL. */
struct lane *lane_with_room(struct lane *lane, size_t needed);

void lane_write_numbers(struct lane *lane, uint32_t type, struct span span, const uint64_t *values,
                        size_t count);
void lane_write_fields(struct lane *lane, uint32_t type, struct span span,
                       const struct field *fields, size_t count);

ALWAYS_INLINE size_t lane_room(const struct lane *lane) {
  return (size_t)(lane->end - lane->cursor);
}

ALWAYS_INLINE void lane_set_busy(struct lane *lane, bool is_busy) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  lane->is_busy = is_busy;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* The chunk's times must cover the record first. */
ALWAYS_INLINE void lane_commit(struct lane *lane, struct gtap_chunk *chunk, uint8_t *end) {
  STORE_RELEASE(chunk->committed, (uint32_t)(end - (uint8_t *)(chunk + 1)));
  lane->cursor = end;
}

/* With a small constant `count`, the values stay in registers. */
ALWAYS_INLINE bool lane_write_if_brief(struct lane *lane, uint32_t type, struct span span,
                                       const uint64_t *values, size_t count) {
  if (UNLIKELY(lane->is_busy))
    return false;
  lane_set_busy(lane, true);
  if (UNLIKELY(lane_room(lane) < encode_bound(count)) ||
      UNLIKELY(!is_brief(&lane->codec, type, span))) {
    lane_set_busy(lane, false);
    return false;
  }
  struct gtap_chunk *chunk = lane->chunk;
  chunk->latest = MAX(chunk->latest, span.start + span.duration);
  lane_commit(lane, chunk, encode_brief(&lane->codec, lane->cursor, type, span, values, count));
  lane_set_busy(lane, false);
  return true;
}

/* These save with plain writes, and need a guest's visit. The first returns whether all went well.
 * With SAVE_LAST it checksums every chunk too, mapped or not, and threads may go on writing. */
bool lanes_save(enum save_kind kind);
/* For a lane that the caller may write to. Returns false if the lanes' lock is lost. */
bool lane_save(struct lane *lane);

/* Whether a signal handler has ever cut in on the writing of a record. */
bool lanes_were_interrupted(void);

/* Lets go of the parent's lanes in a forked child. */
void lanes_forget(void);
