/* AMD's OpenCL runs on HSA, so two collectors can see one command.
 *
 * Where a process uses one device through both, kernels are paired by name and order. A pair counts
 * once: OpenCL's call and times, with the lower runtime's resources. The lower runtime's copies and
 * barriers that serve an OpenCL command are left out. */
#pragma once

#include "merge/stream/walk.h"

struct twins {
  const struct visitor *visitor;
  struct index pairings;
  ARRAY(struct command_event) held;
};

/* Passes the command on to the visitor, now or later. */
void twins_take(struct twins *twins, const struct command_event *command);
/* As the visitor's `settled`. Returns the time up to which commands have been passed on. */
int64_t twins_settle(struct twins *twins, int64_t time);
void twins_free(struct twins *twins);
