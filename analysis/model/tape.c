#include "analysis/model/tape.h"

#include <math.h>

/* A segment ends after a wait if it can, since few edges cross one. */
enum { SHORTEST_SEGMENT = 128, LONGEST_SEGMENT = 256 };

/* Between 0 and 1, and spread more evenly than random numbers are. */
static double lot_of(uint64_t number) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
  return ((double)(number * golden_ratio >> 11) + 1) * 0x1p-53;
}

static void drop_lowest(struct tape *tape) {
  struct tape_segment *lowest = tape->segments.items;
  FOR_EACH (segment, tape->segments)
    if (segment->priority < lowest->priority)
      lowest = segment;
  tape->threshold = MAX(tape->threshold, lowest->priority);
  tape->open.nodes = lowest->nodes;
  tape->open.nodes.count = 0;
  *lowest = tape->segments.items[--tape->segments.count];
}

/* The first and the last segment are always kept, and stand for themselves. */
static void close_segment(struct tape *tape, bool is_last) {
  struct tape_segment segment = tape->open;
  const struct taped_node *nodes = segment.nodes.items;
  int64_t on_host = nodes[segment.nodes.count - 1].until - nodes[0].from;
  int64_t advance = MAX(tape->latest_end - tape->opened_at, on_host);
  segment.first = tape->count - segment.nodes.count + 1;
  segment.ns = is_last || !tape->closed ? INFINITY : MAX((double)advance, tape->device_ns) + 1;
  segment.priority = segment.ns / lot_of(tape->closed++);
  tape->opened_at = tape->latest_end;
  tape->device_ns = 0;
  tape->open.nodes.count = 0;
  if (segment.priority <= tape->threshold)
    return;
  tape->open = (struct tape_segment){0};
  APPEND(tape->segments, segment);
  if (tape->segments.count > tape->most_segments)
    drop_lowest(tape);
}

void tape_add(struct tape *tape, const struct taped_node *node) {
  size_t count = tape->open.nodes.count;
  if (count >= SHORTEST_SEGMENT &&
      (count == LONGEST_SEGMENT || tape->open.nodes.items[count - 1].waits))
    close_segment(tape, false);
  APPEND(tape->open.nodes, *node);
  tape->count++;
  tape->latest_end = MAX(tape->latest_end, MAX(node->until, node->end));
  tape->device_ns += (double)(node->end - node->start);
}

static int compare_segments(const void *left, const void *right) {
  return COMPARE(((const struct tape_segment *)left)->first,
                 ((const struct tape_segment *)right)->first);
}

void tape_finish(struct tape *tape) {
  if (tape->open.nodes.count)
    close_segment(tape, true);
  SORT(tape->segments, compare_segments);
}

void tape_free(struct tape *tape) {
  FOR_EACH (segment, tape->segments)
    free(segment->nodes.items);
  free(tape->segments.items);
  free(tape->open.nodes.items);
  *tape = (struct tape){0};
}
