/* Which of a source's records an excerpt keeps, and what it changes in them. */
#pragma once

#include "merge/read/reader.h"
#include "merge/read/rewriting.h"
#include "merge/write/excerpt.h"

/* Initialise the first four members. */
struct excerpt_filter {
  const struct excerpt *excerpt;
  const struct excerpt_source *of;
  uint64_t start; /* in the source's ticks */
  uint64_t end;

  struct index pools;
  bool kept_a_pause;
};

/* What a chunk's kept records cover. */
struct excerpt_extent {
  uint64_t earliest;
  uint64_t latest;
  bool has_events;
};

/* Give it each chunk before the first is filtered. */
void excerpt_filter_prepare(struct excerpt_filter *filter, struct reader *reader,
                            struct chunk *chunk);
struct excerpt_extent excerpt_filter_chunk(struct excerpt_filter *filter, struct reader *reader,
                                           struct chunk *chunk, struct rewriting *kept);
void excerpt_filter_free(struct excerpt_filter *filter);
