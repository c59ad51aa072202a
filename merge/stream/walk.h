/* A walk reads a profile once, and gives its events in order of time to any number of passes.
 *
 * At one instant, launches come first, then the host's events with the longest first, and then
 * commands. Each command comes once, whichever of its two records survive. Memory grows with the
 * chunks that overlap in time, up to a limit, and not with the events. A damaged file can break the
 * order, so a pass must stay safe without it. */
#pragma once

#include "merge/query.h"
#include "merge/stream/event.h"

#include <stdio.h>

struct pass {
  void *state;
  /* It gets the kinds for which it has a function. */
  void (*take[EVENT_KIND_COUNT])(void *state, const struct event *event);
  /* Called after the last event in a process's own files, unless the walk stops early. May be NULL.
   */
  void (*end_process)(void *state, const struct process *process);

  enum call_detail calls;
  bool selected_only; /* else it sees every event, whatever the query's filters */
  bool across_hosts;  /* else one machine's events may all come before the next's */
  FILE *out;          /* if set, an error on it ends the walk */
  /* If set, it has the innermost range of the event that is being taken. Only one pass of
   * a walk may set it. */
  struct named_range *current_range;
  bool (*passes_over)(const char *range); /* if set, such a range is never the current one */
};

/* Initialise the first two members. */
struct walk {
  struct profile *profile;
  const struct query *query;
  ARRAY(struct pass) passes;
};

static inline void walk_add(struct walk *walk, struct pass pass) {
  APPEND(walk->passes, pass);
}

/* Each event goes to the passes in the order in which they were added. The walk is then used up. It
 * stops early once the profile has an error, and may set one itself. */
void walk_run(struct walk *walk);

/* Both of those, for one pass. */
void walk_once(struct profile *profile, const struct query *query, struct pass pass);
