#include "analysis/diff/equal_work.h"

#include <math.h>

/* Start-up and an unfinished step blur the launches of a step by less than this factor. */
#define ALIKE 1.4
/* From this factor on, a change of counts is taken for another grouping of the same work. */
#define REGROUPED 3

static bool is_within(double ratio, double factor) {
  return ratio < factor && ratio > 1 / factor;
}

static double mean_steps(const struct side_runs *runs) {
  double sum = 0;
  FOR_EACH (run, *runs) {
    if (!run->steps || !run->main)
      return 0;
    sum += (double)run->steps;
  }
  return sum / (double)runs->count;
}

/* A kernel that recurs in all runs, with its means on each side. */
struct yardstick {
  const char *name;
  double count[SIDES];
  double work_items[SIDES];
  double median_ns[SIDES];
};

static double ratio_of(const double values[SIDES]) {
  return values[AFTER] / values[BEFORE];
}

static bool measure_yardstick(struct yardstick *stick, const struct side_runs sides[SIDES]) {
  for (enum side side = 0; side < SIDES; side++) {
    FOR_EACH (run, sides[side]) {
      const struct run_beat *beat = run_beat_named(run, stick->name);
      if (!beat->is_steady || !beat->is_launch)
        return false;
      stick->count[side] += beat->count / (double)sides[side].count;
      stick->work_items[side] += beat->work_items / (double)sides[side].count;
      stick->median_ns[side] += fmax(beat->median_ns, 1) / (double)sides[side].count;
    }
  }
  return true;
}

/* Fewer and larger launches, or the reverse. Their size may also lie in an argument, and then only
 * their length shows it; but half as many that take twice as long may be a short, slow run. */
static bool is_regrouped(const struct yardstick *stick) {
  double fewer = log(1 / ratio_of(stick->count));
  double larger = log(ratio_of(stick->work_items));
  double longer = log(ratio_of(stick->median_ns));
  if (fewer * larger > 0 && fabs(fewer) > log(ALIKE) && fabs(larger) > log(ALIKE))
    return true;
  return fewer * longer > 0 && fabs(fewer) >= log(REGROUPED) - 1e-9 &&
         fabs(longer) >= fmin(fabs(fewer) / 2, log(REGROUPED));
}

/* What the kernels of both sides say of the steps. */
struct kernel_survey {
  size_t count;
  size_t alike;          /* with as many launches in a step on both sides */
  size_t regrouped;      /* these are in no other member */
  struct yardstick even; /* the busiest that all runs launched about equally often */
  struct yardstick best; /* whose launches in a step differ most; without steps, the busiest */
  double difference;     /* as the logarithm of that factor */
};

static bool is_busier(const struct yardstick *a, const struct yardstick *b) {
  return a->count[BEFORE] * a->median_ns[BEFORE] > b->count[BEFORE] * b->median_ns[BEFORE];
}

static double growth_in_a_step(const struct yardstick *stick, const double steps[SIDES]) {
  return both_have_steps(steps) ? ratio_of(stick->count) / ratio_of(steps) : 1;
}

static struct kernel_survey survey_kernels(const struct side_runs sides[SIDES],
                                           const double steps[SIDES]) {
  const double nearly = 1.005;
  struct kernel_survey survey = {0};
  FOR_EACH (entry, sides[BEFORE].items[0].beats.entries) {
    struct yardstick stick = {.name = ((const struct run_beat *)*entry)->name};
    if (!measure_yardstick(&stick, sides))
      continue;
    if (is_regrouped(&stick)) {
      survey.regrouped++;
      continue;
    }
    double growth = growth_in_a_step(&stick, steps);
    double difference = fabs(log(growth));
    survey.alike += is_within(growth, ALIKE);
    /* An exact match is better, since a kernel may also run a few times for what was removed. */
    double offs[] = {fabs(log(ratio_of(stick.count))),
                     survey.even.name ? fabs(log(ratio_of(survey.even.count))) : log(nearly)};
    if (offs[0] < offs[1] || (offs[0] == offs[1] && is_busier(&stick, &survey.even)))
      survey.even = stick;
    if (!survey.count++ || difference > survey.difference ||
        (difference == survey.difference && is_busier(&stick, &survey.best))) {
      survey.best = stick;
      survey.difference = difference;
    }
  }
  return survey;
}

static bool all_have_step_ranges(const struct side_runs sides[SIDES]) {
  for (enum side side = 0; side < SIDES; side++)
    FOR_EACH (run, sides[side])
      if (!run->has_step_range)
        return false;
  return true;
}

static bool are_steps_the_same(const struct side_runs sides[SIDES], const double steps[SIDES],
                               const struct kernel_survey *survey) {
  if (!both_have_steps(steps))
    return false;
  /* The same job in as many steps has the same job in each, however it is launched. */
  if (all_have_step_ranges(sides) || fabs(steps[AFTER] - steps[BEFORE]) < 1.5)
    return true;
  if (survey->even.name)
    return is_within(growth_in_a_step(&survey->even, steps), ALIKE);
  /* The runs have different lengths too. */
  return 2 * survey->alike > survey->count ||
         (survey->alike && survey->difference < log(REGROUPED));
}

struct unit_beat unit_beat_of(const struct equal_work *work, struct run_facts *run) {
  if (work->basis == BASIS_STEP)
    return (struct unit_beat){run->main, beats_in_a_step(run, run->main)};
  return (struct unit_beat){work->kernel ? run_beat_named(run, work->kernel) : NULL,
                            work->launches};
}

static double units_of(const struct equal_work *work, struct run_facts *run) {
  struct unit_beat unit = unit_beat_of(work, run);
  return unit.beat ? unit.beat->count / unit.in_a_unit : 1;
}

static void count_units(struct equal_work *work, const struct side_runs sides[SIDES]) {
  struct run_facts *first = &sides[BEFORE].items[0];
  bool steps_differ = work->basis != BASIS_STEP;
  bool beats_differ = false;
  for (enum side side = 0; side < SIDES; side++) {
    FOR_EACH (run, sides[side]) {
      work->units[side] += units_of(work, run) / (double)sides[side].count;
      steps_differ |= run->steps != first->steps;
      beats_differ |= units_of(work, run) != units_of(work, first);
    }
  }
  work->lengths_differ = has_steps(work) && steps_differ && beats_differ;
}

/* In all, or with `from_one_place` at the place that launches it most. */
static bool is_launched_equally(const struct side_runs sides[SIDES], const char *kernel,
                                bool from_one_place) {
  double first = NAN;
  for (enum side side = 0; kernel && side < SIDES; side++) {
    FOR_EACH (run, sides[side]) {
      const struct run_beat *beat = run_beat_named(run, kernel);
      double count = from_one_place ? beat->from_one_place : beat->count;
      first = isnan(first) ? count : first;
      if (count != first)
        return false;
    }
  }
  return first >= FEWEST_STEPS;
}

static struct equal_work whole_runs(const struct equal_work *work) {
  double units = fmax(work->steps[side_with_steps(work)], 1);
  return (struct equal_work){
      BASIS_RUN, {work->steps[BEFORE], work->steps[AFTER]}, .units = {units, units}};
}

/* The last step may be unfinished, so the main beat counts the steps better. */
static double launches_in_a_step(struct run_facts *run, const char *kernel) {
  double steps = run->main->count / beats_in_a_step(run, run->main);
  return fmax(round(run_beat_named(run, kernel)->count / steps), 1);
}

struct equal_work equal_work_of(const struct side_runs sides[SIDES]) {
  struct equal_work work = {.steps = {mean_steps(&sides[BEFORE]), mean_steps(&sides[AFTER])}};
  struct kernel_survey survey = survey_kernels(sides, work.steps);
  if (!are_steps_the_same(sides, work.steps, &survey)) {
    if (!survey.even.name && survey.count <= survey.regrouped)
      return whole_runs(&work);
    work.basis = BASIS_LAUNCHES;
    work.kernel = survey.even.name ? survey.even.name : survey.best.name;
    work.launches =
        has_steps(&work) ? launches_in_a_step(sides[side_with_steps(&work)].items, work.kernel) : 1;
  }
  count_units(&work, sides);
  if (all_have_step_ranges(sides))
    return work;
  if (is_launched_equally(sides, survey.even.name, false))
    work.lengths_differ = false;
  /* A line that repeats another's launch looks like twice as many steps. */
  else if ((work.lengths_differ || !has_steps(&work)) &&
           is_launched_equally(sides, survey.best.name, true))
    return whole_runs(&work);
  return work;
}
