/* Keeps a process's nodes as they were recorded, in bounded memory.
 *
 * The nodes are cut into segments. Once there are too many, the tape keeps a sample of them, in
 * which a segment's chance grows with its duration. So a long build or pause is always kept, and
 * each of the others gets a weight that makes up for those that were dropped. This is priority
 * sampling, whose sums are unbiased. A zeroed tape with `most_segments` set is ready. */
#pragma once

#include "analysis/model/graph.h"

struct taped_node {
  int64_t from; /* the beginning of its stretch */
  int64_t at;
  int64_t until; /* the end of its call */
  int64_t start; /* these two are its command's */
  int64_t end;
  int64_t ready; /* the latest end among those of `after`; INT64_MIN if there is none */
  /* How many nodes back those are; 0 for none. after[0] is on the same queue. */
  uint32_t follows;
  uint32_t after[MOST_EDGES];
  uint32_t operation;
  uint32_t stretch;
  uint32_t thread;
  uint32_t queue;
  bool waits;
};

struct tape_segment {
  uint64_t first; /* the serial of its first node */
  double ns;
  double priority;
  ARRAY(struct taped_node) nodes;
};

struct tape {
  size_t most_segments;
  ARRAY(struct tape_segment) segments;
  struct tape_segment open;
  uint64_t count; /* a node's serial is the count once it has been added */
  uint64_t closed;
  double threshold; /* the highest priority that was dropped */
  int64_t latest_end;
  int64_t opened_at; /* `latest_end` before the open segment */
  double device_ns;  /* in the open segment */
};

void tape_add(struct tape *tape, const struct taped_node *node);
/* Closes the last segment, and puts all in order. */
void tape_finish(struct tape *tape);
void tape_free(struct tape *tape);

static inline double tape_weight(const struct tape *tape, const struct tape_segment *segment) {
  return MAX(tape->threshold / segment->ns, 1);
}
