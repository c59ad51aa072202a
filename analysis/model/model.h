/* The pass that builds the graphs of a profile's main processes. */
#pragma once

#include "analysis/model/builder.h"

enum { MOST_GRAPHS = 8 };

struct model {
  struct lines *lines;
  const struct timing *timing;
  size_t most_segments;
  struct graph_builder **builders; /* by process number; NULL if it has none */
  bool *is_dropped;
  struct map places;
  /* Of the processes that have ended, those that ran longest and computed most. */
  struct graph_builder *kept[MOST_GRAPHS + 1];
  size_t count;
};

/* Adds the pass. That of `timing` must come before it, and that of `lines` after it. */
void model_begin(struct model *model, struct walk *walk, const struct timing *timing,
                 struct lines *lines);
/* Once `timing` has ended: completes the graphs. */
void model_end(struct model *model);
void model_free(struct model *model);
