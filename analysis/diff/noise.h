/* Tells a change from noise. */
#pragma once

#include "support/alloc.h"

#include <stdbool.h>

/* A median is good to 0.4% on each side. One run cannot show how runs differ, so more is assumed.
 */
#define LEAST_NOISE 0.01
#define LEAST_NOISE_OF_ONE_RUN 0.05
#define ERRORS_OF_ONE_RUN 3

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
double sample_variance(const struct sample *sample);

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

/* The margin between the means of two sides' logarithms that chance passes once in 200 times. Few
 * runs say little of their own scatter, so `guess` of it weighs as two more. */
double strict_margin(const struct sample *before, const struct sample *after, double guess);
/* Turns such a margin into one between the plain means. */
double margin_of_means(const struct sample *before, const struct sample *after, double margin);

/* For a count. Its noise is `slack`, and more only if the runs of a side differ in it. */
struct change change_of_count(const struct sample *before, const struct sample *after,
                              double slack);
