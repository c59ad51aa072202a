/* A change is looked for among a few dozen points. Each is the logarithm of a step's time, or in a
 * longer run that of the typical step in a stretch. Everything rests on medians, so single slow
 * steps move nothing. */
#include "analysis/timing/step_series.h"

#include <math.h>
#include <string.h>

enum {
  MOST_BINS = 1024,
  MOST_POINTS = 64,
  NEIGHBOURS = 3,
  SPIKE_RATIO = 2,
  FAST_PERCENT = 70, /* of the points before a change; the others may be outliers */
  SLOW_PERCENT_AFTER = 85,
  LEAST_LOSS_NS = 1000000,
};

/* Somewhat under a quarter, which noise and the ends of a ramp would otherwise hide. */
static const double LEAST_RATIO = 1.18;
static const double LEAST_RISE_OVER_NOISE = 5;

static bool toss(struct step_series *series, uint64_t one_in) {
  series->chance = series->chance * 6364136223846793005U + 1442695040888963407U;
  return (series->chance >> 32) * one_in >> 32 == 0;
}

static void halve(struct step_series *series) {
  struct step_bin *bins = series->bins.items;
  series->bins.count /= 2;
  series->doublings++;
  for (size_t at = 0; at < series->bins.count; at++) {
    struct step_bin both = bins[2 * at];
    const struct step_bin *later = &bins[2 * at + 1];
    if (toss(series, 2))
      both.ns = later->ns;
    if (later->jump_ratio > both.jump_ratio) {
      both.jump = later->jump;
      both.jump_ratio = later->jump_ratio;
    }
    if (later->slowest.ns > both.slowest.ns)
      both.slowest = later->slowest;
    bins[at] = both;
  }
}

/* A bin's one time cannot tell at which of its steps a change came. */
static void note_jump(struct step_series *series, struct step_place place, uint64_t ns) {
  enum { RECENT = 2 * JUMP_STEPS };
  memmove(series->recent, series->recent + 1, (RECENT - 1) * sizeof *series->recent);
  series->recent[RECENT - 1].place = place;
  series->recent[RECENT - 1].ns = ns;
  uint64_t before = 1;
  uint64_t after = UINT64_MAX;
  for (size_t at = 0; at < JUMP_STEPS; at++) {
    before = MAX(before, series->recent[at].ns);
    after = MIN(after, series->recent[JUMP_STEPS + at].ns);
  }
  struct step_place jump = series->recent[JUMP_STEPS].place;
  struct step_bin *bin = &series->bins.items[jump.earlier >> series->doublings];
  if (series->count >= RECENT && (double)after > bin->jump_ratio * (double)before) {
    bin->jump = jump;
    bin->jump_ratio = (double)after / (double)before;
  }
}

void step_series_add(struct step_series *series, const struct step *step) {
  struct step_place place = {series->count++, step->number, step->start};
  if (place.earlier >> series->doublings == MOST_BINS)
    halve(series);
  uint64_t in_bin = place.earlier & ((UINT64_C(1) << series->doublings) - 1);
  if (!in_bin)
    APPEND(series->bins, (struct step_bin){.first = place});
  struct step_bin *bin = &series->bins.items[series->bins.count - 1];
  if (toss(series, in_bin + 1))
    bin->ns = step->ns;
  if (step->ns > bin->slowest.ns)
    bin->slowest = *step;
  note_jump(series, place, step->ns);
}

void step_series_free(struct step_series *series) {
  free(series->bins.items);
}

struct course {
  const struct step_bin *bins;
  size_t bin_count;
  double times[MOST_BINS]; /* the logarithms of theirs */
  double points[MOST_POINTS];
  size_t count;
  size_t lasting; /* fewer points than so many are a passing state */
};

static int compare_reals(const void *left, const void *right) {
  return COMPARE(*(const double *)left, *(const double *)right);
}

/* The mean of those that remain once `dropped` have gone from each end of their order. */
static double middle_mean(const double *values, size_t count, size_t dropped) {
  double sorted[MOST_BINS];
  qsort(memcpy(sorted, values, count * sizeof *values), count, sizeof *values, compare_reals);
  double sum = 0;
  for (size_t at = dropped; at < count - dropped; at++)
    sum += sorted[at];
  return sum / (double)(count - 2 * dropped);
}

static double median_of(const double *values, size_t from, size_t to) {
  return middle_mean(values + from, to - from, (to - from - 1) / 2);
}

static size_t bin_of_point(const struct course *course, size_t point) {
  return point * course->bin_count / course->count;
}

/* Frequent checkpoints would pass for noise, and hide a change. */
static uint64_t without_spike(const struct course *course, size_t at) {
  const struct step_bin *bin = &course->bins[at];
  if (!at || at + 1 == course->bin_count)
    return bin->ns;
  uint64_t beside = MAX(bin[-1].ns, bin[1].ns);
  return bin->ns / SPIKE_RATIO > beside ? beside : bin->ns;
}

static void draw_points(struct course *course, uint64_t steps) {
  for (size_t at = 0; at < course->bin_count; at++)
    course->times[at] = log((double)MAX(without_spike(course, at), 1));
  /* A point of two steps could drop no outlier. */
  course->count = course->bin_count <= MOST_POINTS ? course->bin_count
                                                   : MIN(course->bin_count / 3, MOST_POINTS);
  for (size_t at = 0; at < course->count; at++) {
    size_t from = bin_of_point(course, at);
    size_t bins = bin_of_point(course, at + 1) - from;
    course->points[at] = middle_mean(course->times + from, bins, (bins + 1) / 4);
  }
  double lasting_steps = 4 + (double)steps / 16;
  course->lasting =
      MAX((size_t)lround(lasting_steps * (double)course->count / (double)steps), NEIGHBOURS + 1);
}

static double spread(const double *values, size_t from, size_t to) {
  double median = median_of(values, from, to);
  double sum = 0;
  for (size_t at = from; at < to; at++)
    sum += fabs(values[at] - median);
  return sum;
}

/* Where two levels fit the points best. A point counts as no further out than the levels at the two
 * ends, so that a long checkpoint does not draw the split to itself. */
static size_t best_split(const struct course *course, double early, double late) {
  double points[MOST_POINTS] = {0};
  for (size_t at = 0; at < course->count; at++)
    points[at] = MAX(early, MIN(course->points[at], late));
  size_t best = course->lasting;
  double least = INFINITY;
  for (size_t split = best; split + course->lasting <= course->count; split++) {
    double misfit = spread(points, 0, split) + spread(points, split, course->count);
    if (misfit <= least) {
      best = split;
      least = misfit;
    }
  }
  return best;
}

/* A standard deviation, from the differences of neighbours, which a change hardly touches. */
static double noise_of(const struct course *course) {
  double differences[MOST_POINTS];
  for (size_t at = 1; at < course->count; at++)
    differences[at - 1] = fabs(course->points[at] - course->points[at - 1]);
  return median_of(differences, 0, course->count - 1) / 0.954;
}

static size_t count_above(const double *values, size_t from, size_t to, double level) {
  size_t above = 0;
  for (size_t at = from; at < to; at++)
    above += values[at] > level;
  return above;
}

/* Whether the run has come back before from a stretch about as slow and as long as its last. */
static bool has_recovered_before(const struct course *course, double slow, double fast) {
  size_t longest = 0;
  size_t row = 0;
  bool was_fast = false;
  for (size_t at = 0; at < course->count; at++) {
    if (course->points[at] > slow) {
      row += was_fast;
    } else if (course->points[at] < fast) {
      longest = MAX(longest, row);
      row = 0;
      was_fast = true;
    }
  }
  return longest >= NEIGHBOURS && 2 * longest >= row;
}

/* Whether the points from `slow` on are slower for good than those before `fast`. */
static bool is_lasting_rise(const struct course *course, size_t fast, size_t slow) {
  const double *points = course->points;
  size_t count = course->count;
  double before = median_of(points, 0, fast);
  double rise = median_of(points, slow, count) - before;
  double middle = before + rise / 2;
  double doubt = noise_of(course) * sqrt(1 / (double)fast + 1 / (double)(count - slow));
  return rise >= log(LEAST_RATIO) && rise >= LEAST_RISE_OVER_NOISE * doubt &&
         100 * (fast - count_above(points, 0, fast, middle)) >= FAST_PERCENT * fast &&
         100 * count_above(points, slow, count, middle) >= SLOW_PERCENT_AFTER * (count - slow) &&
         median_of(points, count - NEIGHBOURS, count) > middle &&
         !has_recovered_before(course, middle, before + rise / 4);
}

/* The first slow bin, near the point `split`. */
static size_t bin_of_jump(const struct course *course, size_t split, double middle) {
  size_t from = bin_of_point(course, split - 2);
  size_t to = bin_of_point(course, split + 2);
  size_t best = from;
  ptrdiff_t lead = 0; /* of the fast bins since `best`, over the slow ones */
  for (size_t at = from; at < to; at++) {
    lead += course->times[at] > middle ? -1 : 1;
    if (lead >= 0) {
      best = at + 1;
      lead = 0;
    }
  }
  return best;
}

static struct step_place place_of_jump(const struct course *course, size_t bin, double rise) {
  struct step_place place = course->bins[bin].first;
  double sharpest = exp(rise / 3);
  for (size_t at = bin - 2; at < MIN(bin + 2, course->bin_count); at++) {
    if (course->bins[at].jump_ratio > sharpest) {
      sharpest = course->bins[at].jump_ratio;
      place = course->bins[at].jump;
    }
  }
  return place;
}

/* The first point of a ramp that has risen by a tenth of its height for good. */
static size_t foot_of_ramp(const struct course *course, double early, double late) {
  double level = log(0.9 * exp(early) + 0.1 * exp(late));
  size_t foot = course->count - course->lasting;
  while (foot > NEIGHBOURS && median_of(course->points, foot - 2, foot + 1) > level)
    foot--;
  return foot;
}

static uint64_t typical_ns(const struct course *course, size_t from, size_t to) {
  return (uint64_t)(exp(median_of(course->times, from, to)) + 0.5);
}

static struct step_change change_at(struct step_place place, uint64_t before_ns,
                                    uint64_t after_ns) {
  return (struct step_change){place.number, place.start, before_ns, after_ns,
                              .steps_before = place.earlier};
}

static struct step_change find_change(const struct course *course) {
  const double *points = course->points;
  size_t count = course->count;
  size_t tail = count - course->lasting;
  double early = median_of(points, 0, course->lasting);
  double late = median_of(points, tail, count);
  size_t split = best_split(course, early, late);
  double before = median_of(points, 0, split);
  double rise = median_of(points, split, count) - before;
  double jump =
      median_of(points, split, split + NEIGHBOURS) - median_of(points, split - NEIGHBOURS, split);
  if (2 * jump >= MAX(rise, late - early)) {
    if (!is_lasting_rise(course, split, split))
      return (struct step_change){0};
    size_t bin = bin_of_jump(course, split, before + rise / 2);
    return change_at(place_of_jump(course, bin, rise), typical_ns(course, 0, bin),
                     typical_ns(course, bin, course->bin_count));
  }
  /* A ramp is under way well before the last points. */
  if (!is_lasting_rise(course, course->lasting, tail) || rise < (late - early) / 4)
    return (struct step_change){0};
  size_t bin = bin_of_point(course, foot_of_ramp(course, early, late));
  struct step_change change =
      change_at(course->bins[bin].first, typical_ns(course, 0, bin),
                typical_ns(course, bin_of_point(course, tail), course->bin_count));
  change.is_gradual = true;
  return change;
}

struct step_change step_series_change(const struct step_series *series, uint64_t warm_up) {
  /* The last step is left out too: no other follows it, so it lacks the host's time in between. */
  size_t skipped = (size_t)(warm_up >> series->doublings);
  if (series->bins.count < skipped + 2)
    return (struct step_change){0};
  struct course course = {.bins = series->bins.items + skipped,
                          .bin_count = series->bins.count - skipped - 1};
  draw_points(&course, series->count - warm_up);
  if (course.count < 2 * course.lasting)
    return (struct step_change){0};
  struct step_change change = find_change(&course);
  change.steps_after = series->count - change.steps_before;
  double loss = ((double)change.after_ns - (double)change.before_ns) * (double)change.steps_after;
  return loss >= LEAST_LOSS_NS ? change : (struct step_change){0};
}
