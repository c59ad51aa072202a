/* A walk whose events come strictly in order of time, across all machines. */
#pragma once

#include "merge/stream/walk.h"
#include "report/export/export.h"

/* The moment at which a timed command was enqueued. */
struct launch {
  const struct source *source;
  uint64_t thread;
  const struct function *function;
  uint64_t command;
};

struct ordered_visitor {
  struct visitor events; /* `settled` is not called */
  void (*launch)(void *context, int64_t time, const struct launch *launch);
};

/* Where a command stands in that order: its start if it is timed, and else its enqueue. */
static inline int64_t command_time(const struct command_event *command) {
  return command->outcome == OUTCOME_TIMED ? command->time.start : command->time.enqueued;
}

/* At one instant, launches come first, then the host's events with the longest first, and then
 * commands. Commands get new ids, from 1, that are unique in the profile. It stops early if the
 * target fails or the profile's error is set, as it is if sorting fails. */
void walk_in_order(const struct export_target *target, struct profile *profile,
                   const struct ordered_visitor *visitor);
