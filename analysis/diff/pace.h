/* Tells a slower program from a busier machine. Load slows some steps and spares others, while
 * slower code slows even the quickest. */
#pragma once

#include "analysis/diff/noise.h"

enum { MOST_STRETCHES = 64 };

/* How far a run's usual time lies above its quickest. Both are logarithms of factors. */
struct unrest {
  double size;
  double chance; /* from the quickest to the third quickest, which shows how much is luck */
};

/* What the stretches of one run, each with the same work, say of its speed. The errors are shares,
 * and 0 where there are too few stretches to tell. */
struct run_pace {
  double median;
  double mean;
  double error_of_median;
  double error_of_sum;
  struct unrest unrest;
};

/* `times` are in the run's order. There is at least one. */
struct run_pace pace_of(const double *times, size_t count);
/* `quickest` are in rising order. False if they say nothing. */
bool find_unrest(double median, const double *quickest, size_t count, struct unrest *unrest);

/* A time from each run of one side. A zeroed struct is empty. */
struct timed_runs {
  struct sample times;
  struct sample calm_times; /* as they would be without their unrest */
  double errors;            /* a sum, as are the next three */
  double unpaced_ns;
  double starved;
  double spread;
  double least_calm_ns;
  double least_chance; /* of the runs' unrest */
};

struct timed_run {
  double ns;
  double unpaced_ns; /* the part that is not steps at their usual pace: the start-up, and stalls */
  double error;
  double starved; /* the share of the time in which it waited for a CPU */
  double spread;  /* its mean step over its quickest, as a logarithm */
  struct unrest unrest;
};

void timed_runs_add(struct timed_runs *runs, struct timed_run run);
void timed_runs_free(struct timed_runs *runs);

struct time_change {
  struct change change;
  double load_ns; /* of the change, which the machine's load may explain; it is in the noise */
};

/* For a time that a gate judges, so its noise is stricter than a row's. */
struct time_change change_of_time(const struct timed_runs *before, const struct timed_runs *after);
