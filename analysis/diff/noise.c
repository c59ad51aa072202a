#include "analysis/diff/noise.h"

#include <math.h>

struct moments {
  double count;
  double mean;
  double variance;
};

static struct moments moments_of(const struct sample *sample, double (*scale)(double)) {
  struct moments moments = {.count = (double)sample_size(sample)};
  FOR_EACH (value, sample->values)
    moments.mean += scale(*value);
  if (sample->zeros)
    moments.mean += scale(0) * (double)sample->zeros;
  moments.mean /= moments.count;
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

/* The same, one-sided at 99.5%, so that a gate's two rules on time together stay under 1%. */
static double strict_critical_value(double freedom) {
  static const double table[] = {63.66, 9.92, 5.84, 4.60, 4.03, 3.71, 3.50, 3.36, 3.25, 3.17};
  size_t whole = (size_t)fmax(freedom + 1e-9, 1);
  return whole <= COUNT_OF(table) ? table[whole - 1] : 2.576 + 5.8 / freedom;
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

/* The means that are shown differ from the geometric ones by a known factor. */
double margin_of_means(const struct sample *before, const struct sample *after, double margin) {
  double a = moments_of(before, as_it_is).mean;
  double b = moments_of(after, as_it_is).mean;
  double skew = log(b / a) - (moments_of(after, log).mean - moments_of(before, log).mean);
  return a * (b > a ? expm1(skew + margin) : -expm1(skew - margin));
}

/* Times scatter in proportion to their size, so they are compared as logarithms: otherwise a slow
 * side's own scatter could hide a hundredfold change. Runs with a zero have no logarithm. */
static double noise_between_runs(const struct sample *before, const struct sample *after) {
  struct moments log_a = moments_of(before, log);
  struct moments log_b = moments_of(after, log);
  if (!isfinite(log_a.mean + log_b.mean))
    return margin_between_runs(moments_of(before, as_it_is), moments_of(after, as_it_is));
  return margin_of_means(before, after, margin_between_runs(log_a, log_b));
}

struct change change_with_margin(double before, double after, double margin) {
  return (struct change){before, after, before > 0 ? after / before - 1 : NAN,
                         before > 0 ? margin / before : NAN, fabs(after - before) > margin};
}

struct change change_between(const struct sample *before, const struct sample *after) {
  struct moments a = moments_of(before, as_it_is);
  struct moments b = moments_of(after, as_it_is);
  double margin = a.count + b.count > 2
                      ? fmax(noise_between_runs(before, after), LEAST_NOISE * a.mean)
                      : fmax(ERRORS_OF_ONE_RUN * hypot(before->error_within_run * a.mean,
                                                       after->error_within_run * b.mean),
                             LEAST_NOISE_OF_ONE_RUN * a.mean);
  return change_with_margin(a.mean, b.mean, margin);
}

double strict_margin(const struct sample *before, const struct sample *after, double guess) {
  const double weight = 2;
  struct moments a = moments_of(before, log);
  struct moments b = moments_of(after, log);
  double freedom = a.count + b.count - 2 + weight;
  double squares = (a.count - 1) * a.variance + (b.count - 1) * b.variance + weight * guess * guess;
  return strict_critical_value(freedom) * sqrt(squares / freedom * (1 / a.count + 1 / b.count));
}

struct change change_of_count(const struct sample *before, const struct sample *after,
                              double slack) {
  struct moments a = moments_of(before, as_it_is);
  struct moments b = moments_of(after, as_it_is);
  double freedom = fmax(a.count + b.count - 2, 1);
  double variance = ((a.count - 1) * a.variance + (b.count - 1) * b.variance) / freedom;
  double margin = strict_critical_value(freedom) * sqrt(variance * (1 / a.count + 1 / b.count));
  return change_with_margin(a.mean, b.mean, margin + slack);
}

double sample_mean(const struct sample *sample) {
  return moments_of(sample, as_it_is).mean;
}

double sample_variance(const struct sample *sample) {
  return moments_of(sample, as_it_is).variance;
}

void change_withhold(struct change *change) {
  change->share = change->noise = NAN;
  change->beyond_noise = false;
}
