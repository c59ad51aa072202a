#include "analysis/diff/overall.h"

#include "support/short_names.h"
#include "support/units.h"

#include <math.h>

const char *const overall_names[OVERALL_KINDS] = {
    "first command to last", "median step", "whole program", "launches", "bytes", "waits"};

/* Why one of the runs does not have a figure; or NULL. */
static const char *first_reason(const struct side_runs sides[SIDES], enum overall_kind kind) {
  for (enum side side = 0; side < SIDES; side++) {
    FOR_EACH (run, sides[side]) {
      /* A step of which a part is missing is left out, so the others are whole. */
      if (run->why_partial && (kind != OVERALL_STEP || run->lacks_commands_anywhere))
        return run->why_partial;
      if (kind >= OVERALL_LAUNCHES && run->why_uncounted[kind - OVERALL_LAUNCHES])
        return run->why_uncounted[kind - OVERALL_LAUNCHES];
      if (kind < OVERALL_LAUNCHES && run->is_serialised)
        return "Counters ran the kernels one at a time, so the times are not the program's own.";
    }
  }
  return NULL;
}

static bool was_always_launched(const struct side_runs sides[SIDES]) {
  for (enum side side = 0; side < SIDES; side++)
    FOR_EACH (run, sides[side])
      if (!run->launched_ns)
        return false;
  return true;
}

static void add_time(struct timed_runs *times, const struct equal_work *work,
                     enum overall_kind kind, struct run_facts *run, bool is_launched) {
  static const struct run_beat no_beat;
  const struct run_beat *unit = unit_beat_of(work, run).beat;
  const struct run_beat *beat = unit ? unit : run->main ? run->main : &no_beat;
  struct unrest unrest = work->basis == BASIS_STEP ? beat->unrest_of_steps : beat->pace.unrest;
  struct timed_run timed = {.ns = (double)run->active_ns,
                            .error = beat->pace.error_of_sum,
                            .starved = run->starved,
                            .unrest = unrest};
  if (beat->is_steady)
    timed.spread = unrest.size + log(fmax(beat->pace.mean / beat->pace.median, 1));
  double paced_ns = beat->is_steady ? fmin(beat->pace.median * beat->count, timed.ns) : timed.ns;
  if (kind == OVERALL_PROGRAM)
    timed.ns = fmax((double)(is_launched ? run->launched_ns : run->wall_ns), timed.ns);
  if (kind != OVERALL_STEP) {
    timed.unpaced_ns = timed.ns - paced_ns;
  } else if (unit) {
    timed.ns = work->basis == BASIS_STEP ? (double)run->median_step_ns
                                         : unit->pace.median * work->launches;
    timed.error = unit->pace.error_of_median;
  } else {
    timed.ns /= work->units[BEFORE];
  }
  timed_runs_add(times, timed);
}

static void compare_times(struct overall *overall, const struct side_runs sides[SIDES],
                          enum overall_kind kind) {
  struct timed_runs times[SIDES] = {0};
  bool is_launched = was_always_launched(sides);
  for (enum side side = 0; side < SIDES; side++)
    FOR_EACH (run, sides[side])
      add_time(&times[side], &overall->work, kind, run, is_launched);
  struct time_change found = change_of_time(&times[BEFORE], &times[AFTER]);
  overall->figures[kind] = (struct overall_figure){found.change, found.load_ns, NULL};
  timed_runs_free(&times[BEFORE]);
  timed_runs_free(&times[AFTER]);
}

/* In runs of different lengths, only what each step does can be compared. */
static struct change compare_counts(const struct equal_work *work,
                                    const struct side_runs sides[SIDES], enum counter_kind kind) {
  struct sample samples[SIDES] = {0};
  double total_before = 0;
  double slack = 0;
  for (enum side side = 0; side < SIDES; side++) {
    FOR_EACH (run, sides[side]) {
      double count = run->why_uncounted[kind] ? NAN : run->counts[kind];
      total_before += side == BEFORE ? count / (double)sides[side].count : 0;
      if (work->lengths_differ && !isnan(count)) {
        struct unit_beat unit = unit_beat_of(work, run);
        double beats = unit.in_a_unit * work->units[BEFORE];
        count = round(beats * unit.beat->rates[kind].each);
        slack += beats * unit.beat->rates[kind].slack / (double)sides[side].count;
      }
      APPEND(samples[side].values, count);
    }
  }
  struct change change = change_of_count(&samples[BEFORE], &samples[AFTER], slack);
  free(samples[BEFORE].values.items);
  free(samples[AFTER].values.items);
  if (!work->lengths_differ)
    return change;
  double growth = change.after - change.before;
  struct change whole =
      change_with_margin(total_before, fmax(total_before + growth, 0),
                         isnan(change.noise) ? slack : change.noise * change.before);
  whole.beyond_noise = change.beyond_noise;
  return whole;
}

/* With commands missing, only steps that are the same say anything. */
static void doubt_step(struct overall *overall, const struct side_runs sides[SIDES],
                       const struct doubts *doubts) {
  struct overall_figure *step = &overall->figures[OVERALL_STEP];
  const char *why = doubts->why_broken;
  double medians[SIDES] = {0};
  for (enum side side = 0; side < SIDES; side++) {
    FOR_EACH (run, sides[side]) {
      why = why ? why : run->why_partial;
      medians[side] += run->steps ? (double)run->median_step_ns / (double)sides[side].count : NAN;
    }
  }
  if (!why || overall->work.basis == BASIS_STEP)
    return;
  step->why_unknown = why;
  step->change = (struct change){medians[BEFORE], medians[AFTER], NAN, NAN, false};
}

struct overall overall_of(const struct side_runs sides[SIDES], const struct doubts *doubts) {
  struct overall overall = {.work = equal_work_of(sides),
                            .is_one_run_each = sides[BEFORE].count + sides[AFTER].count == SIDES};
  for (enum overall_kind kind = 0; kind < OVERALL_KINDS; kind++) {
    struct overall_figure *figure = &overall.figures[kind];
    bool is_time = kind < OVERALL_LAUNCHES;
    if (is_time)
      compare_times(&overall, sides, kind);
    else
      figure->change =
          compare_counts(&overall.work, sides, (enum counter_kind)(kind - OVERALL_LAUNCHES));
    figure->why_unknown = doubts->why_broken                   ? doubts->why_broken
                          : is_time && doubts->why_other_times ? doubts->why_other_times
                                                               : first_reason(sides, kind);
    if (doubts->scopes_differ && kind != OVERALL_STEP) {
      change_withhold(&figure->change);
      if (!figure->why_unknown)
        figure->why_unknown = "The runs may not have recorded the same part of the program.";
    }
  }
  doubt_step(&overall, sides, doubts);
  return overall;
}

static char *describe_unit(const struct equal_work *work) {
  if (work->basis == BASIS_STEP)
    return format_text("the median step");
  if (work->basis == BASIS_RUN)
    return has_steps(work) ? format_text("the time from first command to last, divided by %s steps",
                                         as_real(work->units[BEFORE]).text)
                           : format_text("the time from first command to last");
  OWNED char *name = short_kernel_name(work->kernel);
  if (work->launches == 1)
    return format_text("the time from one launch of %s to the next", name);
  return format_text("the time in which %s is launched %s times", name,
                     as_real(work->launches).text);
}

char *describe_overall(const struct overall *overall, enum overall_kind kind) {
  if (kind == OVERALL_STEP)
    return describe_unit(&overall->work);
  if (kind == OVERALL_ACTIVE)
    return format_text("the time from first command to last");
  if (kind == OVERALL_PROGRAM)
    return format_text("the whole program, with its start-up");
  if (overall->work.lengths_differ)
    return format_text("the count for %s steps", as_real(round(overall->work.units[BEFORE])).text);
  return format_text("the whole run's count");
}
