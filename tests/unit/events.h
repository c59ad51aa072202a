/* Events made in memory, for the tests of the stream and its passes. */
#pragma once

#include "merge/stream/event_list.h"

static inline struct event command_event(const struct source *source, uint64_t id, int64_t enqueued,
                                         int64_t start, int64_t duration) {
  return (struct event){.start = start,
                        .end = start + duration,
                        .source = source,
                        .kind = EVENT_COMMAND,
                        .detail_size = sizeof(struct command),
                        .execution = {.id = id, .enqueued = enqueued}};
}

/* What the record of a command's submission gives, if it is alone in its chunk. */
static inline struct event submission_of(struct event command) {
  command.start = command.end = command.execution.enqueued;
  command.outcome = OUTCOME_UNFINISHED;
  return command;
}

static inline struct event range_event(const struct source *source, uint64_t thread, int64_t start,
                                       int64_t end, enum gtap_range_kind kind) {
  return (struct event){.start = start,
                        .end = end,
                        .source = source,
                        .thread = thread,
                        .kind = EVENT_RANGE,
                        .range = {.kind = kind}};
}
