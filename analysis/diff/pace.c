#include "analysis/diff/pace.h"

#include <math.h>
#include <string.h>

/* Steps may differ by design. However much they do, a change of 30% in all of them must show. */
#define MOST_SCATTER_OF_ONE_RUN 0.2
#define LEAST_SCATTER_OF_RUNS 0.02
/* By so much the quickest step of a run may be off, with no load to cause it. */
#define LUCK_OF_ONE_RUN 0.04
/* A step that is so many times quicker than the median has left its work out. */
#define TOO_QUICK 5
/* A start-up depends on caches, and may differ by this share between equal runs. */
#define UNPACED_SHARE 0.5
/* For so long a program may lose its CPU, unless its steps show that nothing disturbs it. */
#define STALL_NS 30e6
#define UNDISTURBED 0.001

enum { FEWEST_STRETCHES = 3, MANY_RUNS = 5 };

static int compare_reals(const void *left, const void *right) {
  return COMPARE(*(const double *)left, *(const double *)right);
}

static double sort_for_median(double *values, size_t count) {
  qsort(values, count, sizeof *values, compare_reals);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* Without the largest, which may be the warm-up or something that the program does once. */
static double error_of_mean(double *logarithms, size_t count) {
  qsort(logarithms, count, sizeof *logarithms, compare_reals);
  struct sample rest = {.values = {logarithms, count - 1, count}};
  return sqrt(sample_variance(&rest) / (double)(count - 1));
}

bool find_unrest(double median, const double *quickest, size_t count, struct unrest *unrest) {
  for (; count && *quickest <= median / TOO_QUICK; count--)
    quickest++;
  if (count >= FEWEST_STRETCHES)
    *unrest = (struct unrest){fmax(log(median / quickest[0]), 0), log(quickest[2] / quickest[0])};
  return count >= FEWEST_STRETCHES;
}

/* Neighbouring stretches are slow together, so the errors come from a few long batches. */
struct run_pace pace_of(const double *times, size_t count) {
  enum { BATCHES = 8 };
  double sorted[MOST_STRETCHES];
  double medians[BATCHES];
  double means[BATCHES];
  size_t batches = MIN(count, BATCHES);
  memcpy(sorted, times, count * sizeof *times);
  for (size_t at = 0; at < batches; at++) {
    size_t from = at * count / batches;
    size_t length = (at + 1) * count / batches - from;
    medians[at] = log(fmax(sort_for_median(sorted + from, length), 1));
    means[at] =
        log(fmax(sample_mean(&(struct sample){.values = {sorted + from, length, length}}), 1));
  }
  struct run_pace pace = {.median = fmax(sort_for_median(sorted, count), 1)};
  pace.mean = sample_mean(&(struct sample){.values = {sorted, count, count}});
  if (count < FEWEST_STRETCHES)
    return pace;
  pace.error_of_median = error_of_mean(medians, batches);
  pace.error_of_sum = error_of_mean(means, batches);
  find_unrest(pace.median, sorted, count, &pace.unrest);
  return pace;
}

void timed_runs_add(struct timed_runs *runs, struct timed_run run) {
  bool is_first = !runs->times.values.count;
  double calm_ns = fmax(run.ns, 1) / exp(run.unrest.size);
  APPEND(runs->times.values, fmax(run.ns, 1));
  APPEND(runs->calm_times.values, calm_ns);
  runs->errors += run.error;
  runs->unpaced_ns += run.unpaced_ns;
  runs->starved += run.starved;
  runs->spread += run.spread;
  runs->least_calm_ns = is_first ? calm_ns : fmin(runs->least_calm_ns, calm_ns);
  runs->least_chance = is_first ? run.unrest.chance : fmin(runs->least_chance, run.unrest.chance);
}

void timed_runs_free(struct timed_runs *runs) {
  free(runs->times.values.items);
  free(runs->calm_times.values.items);
}

static double runs_in(const struct timed_runs *runs) {
  return (double)runs->times.values.count;
}

/* What the slower side's quickest steps do not show of the change, as a logarithm; and a little
 * more, since a heavy load spares no step entirely. */
static double load_between(const struct timed_runs *slower, const struct timed_runs *quicker) {
  const double more = 0.4, most_more = 0.12;
  double shown = log(sample_mean(&slower->calm_times) / sample_mean(&quicker->calm_times));
  double luck =
      quicker->least_chance + (runs_in(slower) + runs_in(quicker) == SIDES ? LUCK_OF_ONE_RUN : 0);
  /* The quickest of several runs is the surest, but would favour a side that has more of them. */
  if (runs_in(slower) > 1 && runs_in(quicker) > 1)
    shown =
        fmin(shown, log(slower->least_calm_ns / quicker->least_calm_ns) + LEAST_SCATTER_OF_RUNS);
  double load =
      fmax(log(sample_mean(&slower->times) / sample_mean(&quicker->times)) - shown - luck, 0);
  return load + fmin(more * load, most_more);
}

/* A machine with more work than cores spares no step at all, but the samples show it. A step hands
 * over between threads, so it loses several times what one of them waits. Even steps lose nothing.
 */
static double starvation_between(const struct timed_runs *slower,
                                 const struct timed_runs *quicker) {
  const double usual = 0.06, times = 4, even = 0.1;
  /* One run's samples are few, so less of what the quicker one shows is relied on. */
  double trust = runs_in(slower) > 1 && runs_in(quicker) > 1 ? 1 : 0.5;
  double more =
      slower->starved / runs_in(slower) - fmax(usual, trust * quicker->starved / runs_in(quicker));
  return fmax(fmin(times * more, 2 * (slower->spread / runs_in(slower) - even)), 0);
}

/* Load does not strike many runs of one side only, nor a few by exactly as much. */
static bool rules_out_load(const struct timed_runs *before, const struct timed_runs *after) {
  const double close_agreement = 0.02;
  return fmin(runs_in(before), runs_in(after)) >= MANY_RUNS ||
         (fmin(runs_in(before), runs_in(after)) > 1 &&
          strict_margin(&before->times, &after->times, 0) < close_agreement);
}

/* Of a change outside the usual steps, which has no quickest step to speak for it. */
static double stalls_between(const struct timed_runs *slower, const struct timed_runs *quicker) {
  double usual_ns = quicker->unpaced_ns / runs_in(quicker);
  double error = slower->errors / runs_in(slower);
  double most_ns = UNPACED_SHARE * usual_ns +
                   ERRORS_OF_ONE_RUN * error * sample_mean(&quicker->times) +
                   (error > UNDISTURBED ? STALL_NS : 0);
  return fmax(fmin(slower->unpaced_ns / runs_in(slower) - usual_ns, most_ns), 0);
}

/* As a logarithm. With several runs, their own times may prove a change, or their quickest steps.
 */
static double margin_beside(double load, const struct timed_runs *before,
                            const struct timed_runs *after) {
  double runs = runs_in(before) + runs_in(after);
  if (runs == SIDES)
    return fmax(fmin(ERRORS_OF_ONE_RUN * hypot(before->errors, after->errors),
                     log1p(MOST_SCATTER_OF_ONE_RUN)),
                load + log1p(LEAST_NOISE_OF_ONE_RUN));
  double guess = fmax((before->errors + after->errors) / runs, LEAST_SCATTER_OF_RUNS);
  double margin = load + fmin(strict_margin(&before->times, &after->times, guess),
                              strict_margin(&before->calm_times, &after->calm_times,
                                            fmin(guess, 2 * LEAST_SCATTER_OF_RUNS)));
  if (fmin(runs_in(before), runs_in(after)) > 1)
    return margin;
  /* More runs on the other side must not hide what a single one would show, unless they scatter. */
  double scatter = strict_margin(&before->times, &after->times, 0) / 2;
  return fmin(margin, fmax(load + log1p(MOST_SCATTER_OF_ONE_RUN), scatter));
}

struct time_change change_of_time(const struct timed_runs *before, const struct timed_runs *after) {
  const struct sample *times[SIDES] = {&before->times, &after->times};
  double a = sample_mean(times[BEFORE]);
  double b = sample_mean(times[AFTER]);
  if (rules_out_load(before, after)) {
    double margin = strict_margin(times[BEFORE], times[AFTER], LEAST_SCATTER_OF_RUNS);
    struct change plain = change_with_margin(
        a, b, fmax(margin_of_means(times[BEFORE], times[AFTER], margin), LEAST_NOISE * a));
    if (plain.beyond_noise)
      return (struct time_change){plain, 0};
  }
  const struct timed_runs *slower = b > a ? after : before;
  const struct timed_runs *quicker = b > a ? before : after;
  double load = fmax(load_between(slower, quicker), starvation_between(slower, quicker));
  double stalls_ns = stalls_between(slower, quicker);
  double margin_ns =
      margin_of_means(times[BEFORE], times[AFTER], margin_beside(load, before, after));
  return (struct time_change){
      change_with_margin(a, b, fmax(margin_ns, LEAST_NOISE * a) + stalls_ns),
      (fmax(a, b) - stalls_ns) * -expm1(-load) + stalls_ns};
}
