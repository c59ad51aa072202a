/* Whether work that has no times may still be running in a process: work that a pause left out, or
 * a command that never finished or has bad timestamps. A zeroed struct knows of none. */
#pragma once

#include "merge/stream/event.h"

struct leftovers {
  struct index queues;
  size_t occupied; /* the queues that may hold such work */
  bool has_until;
  int64_t until; /* the latest known end of any */
};

/* For an EVENT_LEFTOVER. */
void leftovers_take(struct leftovers *leftovers, const struct event *leftover);
/* For all work that is not timed, and for other commands while any queue is occupied. */
void leftovers_take_command(struct leftovers *leftovers, const struct event *command);

static inline bool leftovers_may_run_at(const struct leftovers *leftovers, int64_t time) {
  return leftovers->occupied || (leftovers->has_until && time < leftovers->until);
}
