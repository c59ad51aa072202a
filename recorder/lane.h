/* A lane is a series of chunks with one writer at a time, so writing takes no lock.
 * Each thread has one. When the thread ends, the next new thread carries on in the same chunk. */
#pragma once

#include "recorder/encode.h"
#include "recorder/storage.h"

struct lane {
  struct gtap_chunk *chunk; /* `stand_in` while the file has no room */
  uint8_t *cursor; /* at the end while a record is being written, in case that is interrupted */
  uint8_t *end;    /* at the cursor while nothing may be written */
  struct gtap_header *header;
  uint32_t thread;
  enum gtap_chunk_kind kind;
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

/* Moves to a new chunk with at least `needed` bytes, and returns the lane to write to, which may be
 * another. If there is no room, counts one lost record and returns NULL. */
struct lane *lane_advance(struct lane *lane, size_t needed);

void lane_write_numbers(struct lane *lane, uint32_t type, struct span span, const uint64_t *values,
                        size_t count);
void lane_write_fields(struct lane *lane, uint32_t type, struct span span,
                       const struct field *fields, size_t count);

ALWAYS_INLINE size_t lane_room(const struct lane *lane) {
  return (size_t)(lane->end - lane->cursor);
}

ALWAYS_INLINE struct lane *lane_with_room(struct lane *lane, size_t needed) {
  return UNLIKELY(lane_room(lane) < needed) ? lane_advance(lane, needed) : lane;
}

/* Returns where the record goes. lane_commit must follow. */
ALWAYS_INLINE uint8_t *lane_begin(struct lane *lane) {
  uint8_t *start = lane->cursor;
  lane->cursor = lane->end;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return start;
}

/* The chunk's times must cover the record first. */
ALWAYS_INLINE void lane_commit(struct lane *lane, struct gtap_chunk *chunk, uint8_t *end) {
  STORE_RELEASE(chunk->committed, (uint32_t)(end - (uint8_t *)(chunk + 1)));
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  lane->cursor = end;
}

/* With a small constant `count`, the values stay in registers. */
ALWAYS_INLINE bool lane_write_if_brief(struct lane *lane, uint32_t type, struct span span,
                                       const uint64_t *values, size_t count) {
  struct gtap_chunk *chunk = lane->chunk;
  if (UNLIKELY(lane_room(lane) < encode_bound(count)) ||
      UNLIKELY(!is_brief(&lane->codec, type, span)))
    return false;
  chunk->latest = MAX(chunk->latest, span.start + span.duration);
  lane_commit(lane, chunk, encode_brief(&lane->codec, lane_begin(lane), type, span, values, count));
  return true;
}

/* These save with plain writes, and need a guest's visit. The first returns whether all went well.
 * With SAVE_LAST it checksums every chunk too, mapped or not, and threads may go on writing. */
bool lanes_save(enum save_kind kind);
/* For a lane that the caller may write to. */
void lane_save(struct lane *lane);

/* Lets go of the parent's lanes in a forked child. */
void lanes_forget(void);
