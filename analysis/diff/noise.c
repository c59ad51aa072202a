#include "analysis/diff/noise.h"

#include <math.h>

/* A median is good to 0.4% on each side. One run cannot show how runs differ, so more is assumed.
 */
#define LEAST_NOISE 0.01
#define LEAST_NOISE_OF_ONE_RUN 0.05
#define ERRORS_OF_ONE_RUN 3

struct moments {
  double count;
  double mean;
  double variance;
};

static struct moments moments_of(const struct sample *sample, double (*scale)(double)) {
  struct moments moments = {.count = (double)sample_size(sample)};
  FOR_EACH (value, sample->values)
    moments.mean += scale(*value) / moments.count;
  if (sample->zeros)
    moments.mean += scale(0) * (double)sample->zeros / moments.count;
  double squares = sample->zeros ? pow(scale(0) - moments.mean, 2) * (double)sample->zeros : 0;
  FOR_EACH (value, sample->values)
    squares += pow(scale(*value) - moments.mean, 2);
  moments.variance = squares / fmax(moments.count - 1, 1);
  return moments;
}

static double as_it_is(double value) {
  return value;
}

/* Student's t, two-sided at 95%. */
static double critical_value(double freedom) {
  static const double table[] = {12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23};
  size_t whole = (size_t)fmax(freedom + 1e-9, 1);
  return whole <= COUNT_OF(table) ? table[whole - 1] : 1.96 + 2.6 / freedom;
}

/* Welch's interval. A side with one run is taken to vary as the other does. */
static double margin_between_runs(struct moments a, struct moments b) {
  if (a.count == 1 || b.count == 1)
    return critical_value(a.count + b.count - 2) *
           sqrt((a.variance + b.variance) * (1 / a.count + 1 / b.count));
  double of_a = a.variance / a.count;
  double of_b = b.variance / b.count;
  if (of_a + of_b == 0)
    return 0;
  double freedom =
      pow(of_a + of_b, 2) / (of_a * of_a / (a.count - 1) + of_b * of_b / (b.count - 1));
  return critical_value(freedom) * sqrt(of_a + of_b);
}

/* Times scatter in proportion to their size, so they are compared as logarithms: otherwise a slow
 * side's own scatter could hide a hundredfold change. Runs with a zero have no logarithm. */
static double noise_between_runs(const struct sample *before, const struct sample *after) {
  struct moments a = moments_of(before, as_it_is);
  struct moments b = moments_of(after, as_it_is);
  struct moments log_a = moments_of(before, log);
  struct moments log_b = moments_of(after, log);
  if (!isfinite(log_a.mean + log_b.mean))
    return margin_between_runs(a, b);
  /* The means that are shown differ from the geometric ones by a known factor. */
  double skew = log(b.mean / a.mean) - (log_b.mean - log_a.mean);
  double margin = margin_between_runs(log_a, log_b);
  return a.mean * (b.mean > a.mean ? expm1(skew + margin) : -expm1(skew - margin));
}

struct change change_between(const struct sample *before, const struct sample *after) {
  struct moments a = moments_of(before, as_it_is);
  struct moments b = moments_of(after, as_it_is);
  double margin = a.count + b.count > 2
                      ? fmax(noise_between_runs(before, after), LEAST_NOISE * a.mean)
                      : fmax(ERRORS_OF_ONE_RUN * hypot(before->error_within_run * a.mean,
                                                       after->error_within_run * b.mean),
                             LEAST_NOISE_OF_ONE_RUN * a.mean);
  return (struct change){a.mean, b.mean, a.mean > 0 ? b.mean / a.mean - 1 : NAN,
                         a.mean > 0 ? margin / a.mean : NAN, fabs(b.mean - a.mean) > margin};
}
