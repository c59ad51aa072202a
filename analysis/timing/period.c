/* A command that comes once in each step recurs at a constant distance. So do those of a layer that
 * a step repeats, and the step is then the longest distance that a fair share of names agree on. */
#include "analysis/timing/period.h"

#include "support/index.h"

#include <string.h>

enum { REGULAR_PERCENT = 80, COVERED_PERCENT = 60, SHARE_OF_BEST_SUPPORT = 4 };

struct recurrence {
  const char *name;
  size_t last;
  uint64_t last_sum;
  size_t count;
  /* By majority vote: the distance to the next one, and the sum of the names in between. */
  size_t distance;
  uint64_t content;
  size_t lead;
  size_t regular;
  size_t first_regular;
};

static void vote(struct recurrence *each, size_t distance, uint64_t content) {
  if (!each->lead) {
    each->distance = distance;
    each->content = content;
  }
  each->lead += each->distance == distance && each->content == content ? 1 : SIZE_MAX;
}

/* The first pass votes, and the second counts. The sum does not depend on the order within a step,
 * which streams and threads can change. */
static void pass_over(struct index *names, const struct work *work, size_t count, bool voting) {
  uint64_t sum = 0;
  FOR_EACH (entry, names->entries)
    ((struct recurrence *)*entry)->count = 0;
  for (size_t at = 0; at < count; at++) {
    struct recurrence *each =
        index_entry(names, &work[at].name, sizeof work[at].name, sizeof *each);
    if (each->count++ && voting)
      vote(each, at - each->last, sum - each->last_sum);
    else if (each->count > 1 && at - each->last == each->distance &&
             sum - each->last_sum == each->content && !each->regular++)
      each->first_regular = each->last;
    each->last = at;
    each->last_sum = sum;
    sum += map_hash(0, &work[at].name, sizeof work[at].name);
  }
}

static bool is_regular(const struct recurrence *each, size_t count) {
  return each->distance > 1 && each->regular + 1 >= FEWEST_STEPS &&
         100 * each->regular >= REGULAR_PERCENT * (each->count - 1) &&
         100 * (each->regular + 1) * each->distance >= COVERED_PERCENT * count;
}

static int compare_enqueues(const void *left, const void *right) {
  return COMPARE(((const struct work *)left)->enqueued, ((const struct work *)right)->enqueued);
}

struct period period_find(const struct work *work, size_t count) {
  struct work *launched = memcpy(must(malloc(count * sizeof *work)), work, count * sizeof *work);
  size_t *support = must(calloc(count + 1, sizeof *support));
  struct index names = {0};
  qsort(launched, count, sizeof *launched, compare_enqueues);
  pass_over(&names, launched, count, true);
  pass_over(&names, launched, count, false);

  size_t best_support = 0;
  FOR_EACH (entry, names.entries) {
    const struct recurrence *each = *entry;
    support[each->distance] += is_regular(each, count);
    best_support = MAX(best_support, support[each->distance]);
  }
  struct recurrence best = {0};
  FOR_EACH (entry, names.entries) {
    const struct recurrence *each = *entry;
    if (is_regular(each, count) &&
        SHARE_OF_BEST_SUPPORT * support[each->distance] >= best_support &&
        (each->distance > best.distance ||
         (each->distance == best.distance && each->first_regular < best.first_regular)))
      best = *each;
  }
  index_free(&names);
  free(support);
  free(launched);
  return (struct period){best.name, best.distance};
}
