#include "hsa_tools/submitters.h"

#include "hsa_tools/callers.h"
#include "hsa_tools/hip_calls.h"
#include "recorder/stacks.h"

/* `start` is that of the HSA call, for work that is in no HIP call which the profile lists. */
static struct submitter submitter_at(const struct lane *lane, uint32_t function, uint64_t start) {
  const struct hip_call *hip = hip_call_in_progress();
  struct submitter submitter = {.start = start, .function = (uint16_t)function};
  submitter.hip_call_is_missing = !hip && LOAD_RELAXED(hip_calls_may_be_taken);
  if (hip) {
    submitter.blocks = hip->blocks;
    submitter.is_pageable = hip->is_pageable;
  }
  if (!lane)
    return submitter;
  if (hip && hip->call.lane && hip->call.listed) {
    submitter.start = hip->call.span.start;
    submitter.function = (uint16_t)hip->call.function;
  }
  submitter.is_recorded = true;
  submitter.thread = lane->thread;
  uint64_t stack = UNLIKELY(stacks_wanted) ? stack_capture() : GTAP_UNKNOWN;
  submitter.stack = stack == GTAP_UNKNOWN ? 0 : (uint32_t)stack;
  return submitter;
}

struct submitter submitter_of_packets(const void *caller) {
  uint64_t now = clock_ticks();
  struct submitter submitter = submitter_at(lane_if_recording(now), FUNCTION_DOORBELL, now);
  submitter.is_runtime = !callers_list_runtimes && caller_at(caller) != CALLER_PROGRAM;
  return submitter;
}

struct submitter submitter_of_copy(const struct call *call) {
  return submitter_at(call->lane, call->function, call->span.start);
}

void submitter_fill_record(struct command_record *record, const struct submitter *submitter,
                           enum gtap_command_kind kind) {
  record->enqueue = (struct span){.start = submitter->start};
  for (size_t field = 0; field < COMMAND_FIELDS; field++)
    record->fields[field] = GTAP_UNKNOWN;
  record->fields[COMMAND_KIND] = kind;
  record->fields[COMMAND_FUNCTION] = submitter->function;
  record->fields[COMMAND_THREAD] = submitter->thread;
  if (UNLIKELY(submitter->stack) && kind != GTAP_KIND_BARRIER)
    record->fields[COMMAND_STACK] = submitter->stack;
  if (submitter->blocks && gtap_is_transfer(kind))
    record->fields[COMMAND_BLOCKING] = true;
}
