#include "analysis/totals/coverage.h"

#include <stdbool.h>

enum { WORTH_SETTLING = 4096 };

void coverage_add(struct coverage *coverage, struct interval interval) {
  APPEND(coverage->open, interval);
}

static int compare_intervals(const void *left, const void *right) {
  return COMPARE(((const struct interval *)left)->start, ((const struct interval *)right)->start);
}

static void join_overlapping(struct coverage *coverage) {
  struct interval *items = coverage->open.items;
  bool sorted = true;
  for (size_t at = 1; sorted && at < coverage->open.count; at++)
    sorted = items[at - 1].start <= items[at].start;
  if (!sorted)
    SORT(coverage->open, compare_intervals);
  size_t kept = 0;
  FOR_EACH (interval, coverage->open) {
    if (kept && interval->start <= items[kept - 1].end)
      items[kept - 1].end = MAX(items[kept - 1].end, interval->end);
    else
      items[kept++] = *interval;
  }
  coverage->open.count = kept;
}

void coverage_settle(struct coverage *coverage, int64_t time) {
  /* Waiting until the list has doubled keeps the cost per interval constant. */
  if (time != INT64_MAX && coverage->open.count < 2 * coverage->kept + WORTH_SETTLING)
    return;
  join_overlapping(coverage);
  coverage->kept = 0;
  FOR_EACH (interval, coverage->open) {
    if (interval->end <= time)
      coverage->covered += (uint64_t)(interval->end - interval->start);
    else
      coverage->open.items[coverage->kept++] = *interval;
  }
  coverage->open.count = coverage->kept;
  if (time == INT64_MAX) {
    free(coverage->open.items);
    *coverage = (struct coverage){.covered = coverage->covered};
  }
}
