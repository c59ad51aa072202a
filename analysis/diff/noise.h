/* Tells a change from noise. */
#pragma once

#include "support/alloc.h"

#include <stdbool.h>

enum side { BEFORE, AFTER, SIDES };

/* One figure, from each run of one side. */
struct sample {
  ARRAY(double) values;
  size_t zeros;            /* further runs, in which it was 0 */
  double error_within_run; /* the standard error that its launches suggest, as a share of it */
};

static inline size_t sample_size(const struct sample *sample) {
  return sample->values.count + sample->zeros;
}

/* NaN if it is empty. */
double sample_mean(const struct sample *sample);

struct change {
  double before; /* means over the runs */
  double after;
  double share; /* of `before` that it grew by; NaN if that was 0 */
  double noise; /* the share that chance could explain */
  bool beyond_noise;
};

/* 1 if it grew and -1 if it fell, by more than the noise; else 0. */
static inline int change_direction(const struct change *change) {
  return change->beyond_noise ? COMPARE(change->after, change->before) : 0;
}

/* For a time. */
static inline const char *direction_word(int direction) {
  return direction > 0 ? "slower" : direction < 0 ? "faster" : "same";
}

/* For two figures that are true, but cannot be compared. */
void change_withhold(struct change *change);
struct change change_with_margin(double before, double after, double margin);
/* Both have a value. For a row, of which a comparison has many: one in twenty seems to change. */
struct change change_between(const struct sample *before, const struct sample *after);

enum { MOST_STRETCHES = 64 };

/* What the stretches of one run, each with the same work, say of its speed. The last three are
 * shares, and 0 where there are too few stretches to tell. */
struct pace {
  double median;
  double error_of_median;
  double error_of_sum;
  double unrest; /* by which the median exceeds the quickest stretches */
};

/* `times` are in the run's order. There is at least one. */
struct pace pace_of(const double *times, size_t count);

/* A time from each run of one side, with the sums of what the runs' paces say. */
struct timed_runs {
  struct sample sample;
  double errors;
  double unrest;
};

/* For a time that a gate judges: chance passes its noise once in 200 times. `leeway_ns` is what a
 * single run may differ by for reasons that its pace does not show. */
struct change change_of_time(const struct timed_runs *before, const struct timed_runs *after,
                             double leeway_ns);
/* For a count. Its noise is `slack`, and more only if the runs of a side differ in it. */
struct change change_of_count(const struct sample *before, const struct sample *after,
                              double slack);
