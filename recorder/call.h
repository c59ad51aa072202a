/* The common path: timing one API call. It takes no lock and makes no system call.
 *
 *   struct call call = call_begin(number, interest);
 *   ...the real function...
 *   if (call_end(&call))
 *     call_record(&call, fields, count);
 */
#pragma once

#include "recorder/clock.h"
#include "recorder/collector.h"
#include "recorder/recorder.h"
#include "recorder/selection.h"

struct call {
  struct lane *lane; /* NULL if recording is off for this call */
  struct span span;
  uint32_t function;
  bool listed;
  /* The call that this one interrupts, when it is made from a callback. */
  uint32_t outer_type;
  uint64_t outer_start;
};

/* For what happens outside a call: this thread's lane, or NULL if recording is off. */
static inline struct lane *lane_if_recording(uint64_t ticks) {
  struct lane *lane = recorder_lane();
  lanes_save_if_due(ticks);
  return lane && !LOAD_RELAXED(lane->header->paused) && selection_covers(ticks) ? lane : NULL;
}

ALWAYS_INLINE struct call call_begin(uint32_t function, enum call_interest interest) {
  struct call call = {.function = function};
  struct lane *lane = interest == CALL_IGNORED ? NULL : recorder_lane();
  if (UNLIKELY(!lane || LOAD_RELAXED(lane->header->paused)))
    return call;
  call.span.start = clock_ticks();
  if (UNLIKELY(!selection_covers(call.span.start)))
    return call;
  struct gtap_chunk *chunk = lane->chunk;
  call.lane = lane;
  call.listed = interest == CALL_LISTED;
  call.outer_type = chunk->call_type;
  call.outer_start = chunk->call_start;
  chunk->call_start = call.span.start;
  chunk->call_type = GTAP_FIRST_CALL + function;
  return call;
}

/* Returns whether the call itself is to be recorded. */
ALWAYS_INLINE bool call_end(struct call *call) {
  if (UNLIKELY(!call->lane))
    return false;
  uint64_t end = clock_ticks();
  struct gtap_chunk *chunk = call->lane->chunk;
  if (UNLIKELY(!chunk)) { /* a callback forked, and this is the child */
    call->lane = NULL;
    return false;
  }
  call->span.duration = end > call->span.start ? end - call->span.start : 0;
  chunk->call_type = call->outer_type;
  chunk->call_start = call->outer_start;
  return call->listed;
}

ALWAYS_INLINE void call_record(const struct call *call, const uint64_t *values, size_t count) {
  if (count <= ENCODE_UNROLLED_FIELDS)
    lane_write_numbers_inline(call->lane, GTAP_FIRST_CALL + call->function, call->span, values,
                              count);
  else
    lane_write_numbers(call->lane, GTAP_FIRST_CALL + call->function, call->span, values, count);
}

static inline void call_record_fields(const struct call *call, const struct field *fields,
                                      size_t count) {
  lane_write_fields(call->lane, GTAP_FIRST_CALL + call->function, call->span, fields, count);
}
