/* Merges sorted lists into the one stream. This is the only place that puts events in order across
 * chunks.
 *
 * A command, a range and a pause are recorded when they begin, and again, whole, when they end.
 * Both records have one start and id, so they meet here, and the first is kept only if it is alone.
 */
#pragma once

#include "merge/stream/spill.h"

/* A zeroed struct with its first four members is ready. */
struct merger {
  size_t most_bytes;       /* lists that would take it past this wait in the file */
  struct spill_file spill; /* without a directory, or after an error, they stay in memory */
  /* Told when the last event of a list has been taken. May be NULL. */
  void (*list_ended)(void *context, const struct process *process);
  void *context;

  ARRAY(struct cursor *) heap;
  bool top_was_taken;
  size_t bytes;
  uint64_t lists;
  uint64_t commands;
  struct event launch;
  int64_t instant;
  ARRAY(struct event_identity) finished; /* what began at that instant, and ended */
  bool finished_is_sorted;
};

/* Takes a sorted list over. `process` is only handed back to `list_ended`. */
void merger_add(struct merger *merger, struct event_list *list, const struct process *process);

/* The next event if it is earlier than `before`, else NULL. It is valid until the next call of
 * either function. No list that is added later may have an event earlier than `before`. */
const struct event *merger_next(struct merger *merger, int64_t before);

/* How many lists are still to be delivered, counting those that are under way in part. */
double merger_lists_left(const struct merger *merger);

void merger_free(struct merger *merger);
