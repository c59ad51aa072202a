/* The events of one track, in bounded room. Where they are too many, neighbours that together are
 * no longer than the track's grain become one block. A longer event always stays itself. */
#pragma once

#include "support/alloc.h"

#include <stdbool.h>

struct block {
  int64_t start;
  int64_t end;
  uint64_t count;
  uint64_t total_ns;
  uint64_t peak;  /* the longest event's duration; for levels, the highest */
  uint64_t bytes; /* moved, or GTAP_UNKNOWN; for levels, the last */
  uint32_t label; /* of the event that gave the peak */
  /* The rest holds for a single event only. */
  uint32_t note;     /* a label, or 0 */
  uint32_t launcher; /* the number of the track that has its call, plus one; or 0 */
  uint32_t owner;    /* its thread or queue, plus one; or 0 */
  int64_t launched;
  bool is_on_path; /* of a command */
};

struct blocks {
  struct block *items;
  size_t count;
  size_t capacity;
  uint64_t grain_ns; /* 0 while every event is itself */
  bool are_levels;   /* readings of the memory in use, not spans of time */
};

void blocks_add(struct blocks *blocks, const struct block *block);
/* By start, with an outer block before those inside it. */
void blocks_sort(struct blocks *blocks);
/* Raises the grain until at most so many are left, which must be one or more. */
void blocks_coarsen(struct blocks *blocks, size_t most);
