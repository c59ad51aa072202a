/* Which chunks a walk reads, and in which order. It is made from the headers alone. */
#pragma once

#include "merge/query.h"

struct planned_chunk {
  struct chunk *chunk;
  int64_t opens_at; /* none of its events is earlier */
  /* Ranges that began before this are taken out beforehand. INT64_MIN if there are none. */
  int64_t long_ranges_before;
  /* What began by this time may have ended in a chunk that is gone, or is not read. */
  int64_t unread_until;
  int64_t ranges_unread_until;
  int64_t process_end;
  bool ranges_only; /* it is before the selected time, but one of its ranges may never end */
};

struct plan {
  struct planned_chunk *items;
  size_t count;
  size_t capacity;
};

/* Adds a source's chunks: with `selected_only`, just those that can hold selected events. */
void plan_add_source(struct plan *plan, struct source *source, const struct query *query,
                     bool selected_only, int64_t process_end);
void plan_sort(struct plan *plan);
