#include "analysis/diff/run_facts.h"

#include "analysis/counts.h"

#include <math.h>

struct run_beat *run_beat_named(struct run_facts *run, const char *name) {
  return index_entry(&run->beats, (const void *)&name, sizeof name, sizeof(struct run_beat));
}

double beats_in_a_step(const struct run_facts *run, const struct run_beat *beat) {
  return run->steps ? fmax(round(beat->count / (double)run->steps), 1) : 1;
}

static const struct process *leader_of(const struct analysis *analysis, const struct beats *beats) {
  if (analysis->timing.steps)
    return analysis->timing.steps_of;
  const struct process *leader = NULL;
  FOR_EACH (entry, analysis->profile->processes.entries) {
    const struct process *process = *entry;
    if (!leader || beats->processes[process->number].reached.device_ns >
                       beats->processes[leader->number].reached.device_ns)
      leader = process;
  }
  return leader;
}

/* Each stretch must hold whole steps, or enough of them that a part does not matter. */
static size_t stretches_for(const struct run_facts *run, const struct run_beat *beat) {
  enum { WITHOUT_STEPS = 8, FEWEST = 3 };
  if (!run->steps)
    return WITHOUT_STEPS;
  return beats_in_a_step(run, beat) > 1 ? MIN(MAX(run->steps / 2, FEWEST), MOST_STRETCHES)
                                        : MOST_STRETCHES;
}

static bool is_steady(const struct beat *beat, uint64_t device_ns) {
  const struct beat_mark *marks = beat->marks.items;
  return beat->count >= FEWEST_STEPS &&
         marks[beat->marks.count - 1].device_ns - marks[0].device_ns >= device_ns / 2;
}

/* How badly a beat counts steps; infinite if it cannot. The command that marks them is not always
 * best, since the start-up may have it too. Without steps, the most frequent kernel is. */
static double misfit_of(const struct beat *beat, const struct steps *steps, uint64_t device_ns) {
  const double last_resort = 1e18;
  if (!steps)
    return beat->is_launch && is_steady(beat, device_ns) ? -(double)beat->count : INFINITY;
  if (beat->marks.count < 2 || !beat->key.name != !!steps->range)
    return INFINITY;
  bool is_marker = steps->range || beat->key.name == steps->period.marker;
  double each = fmax(round((double)beat->count / (double)steps->count), 1);
  double off = fabs((double)beat->count / each - (double)steps->count);
  if (off > 1.5 + 0.02 * (double)steps->count || !is_steady(beat, device_ns))
    return is_marker ? last_resort : INFINITY;
  return each + (beat->is_launch ? 0 : 0.5) + 0.25 * off / (off + 1);
}

static const struct beat *main_beat_of(const struct beats *beats, const struct process *leader,
                                       const struct steps *steps) {
  const struct beat *best = NULL;
  double least = INFINITY;
  FOR_EACH (entry, beats->all.entries) {
    const struct beat *beat = *entry;
    double misfit = beat->key.process == leader
                        ? misfit_of(beat, steps, beats->processes[leader->number].reached.device_ns)
                        : INFINITY;
    if (misfit < least) {
      best = beat;
      least = misfit;
    }
  }
  return best;
}

static void take_leaders_beat(struct run_facts *run, struct run_beat *kept, const struct beat *beat,
                              bool is_main, uint64_t device_ns) {
  kept->is_launch = beat->is_launch;
  kept->count = (double)beat->count;
  kept->work_items = beat->work_items / kept->count;
  if (!is_main && !is_steady(beat, device_ns))
    return;
  kept->is_steady = true;
  kept->pace = beat_pace(beat, stretches_for(run, kept));
  kept->unrest_of_steps = kept->pace.unrest;
  if (!is_main)
    return;
  run->main = kept;
  run->steady_span = beat_steady_span(beat, &kept->in_steady_span);
  if (run->steps && beats_in_a_step(run, kept) == 1)
    find_unrest((double)run->median_step_ns, beat->quickest, beat->quickest_count,
                &kept->unrest_of_steps);
}

static void add_rates(struct run_beat *kept, const struct beat *beat) {
  double weight = round((double)beat->count / kept->count * 10) / 10;
  for (enum counter_kind kind = 0; kind < COUNTER_KINDS; kind++) {
    struct count_rate rate = beat_rate(beat, kind);
    kept->rates[kind].each += weight * rate.each;
    kept->rates[kind].slack += weight * rate.slack;
  }
}

static struct run_beat *kept_beat(struct run_facts *run, struct compared_rows *rows, enum side side,
                                  const char *name) {
  return run_beat_named(run, name ? compared_kernel_name(rows, side, name) : NULL);
}

static void take_beats(struct run_facts *run, struct compared_rows *rows, enum side side,
                       const struct analysis *analysis, const struct beats *beats) {
  run->leader = leader_of(analysis, beats);
  const struct beat *main = main_beat_of(beats, run->leader, analysis->timing.steps);
  FOR_EACH (entry, beats->all.entries) {
    const struct beat *beat = *entry;
    if (beat->key.process == run->leader)
      take_leaders_beat(run, kept_beat(run, rows, side, beat->key.name), beat, beat == main,
                        beats->processes[run->leader->number].reached.device_ns);
  }
  FOR_EACH (entry, beats->all.entries) {
    const struct beat *beat = *entry;
    struct run_beat *kept = kept_beat(run, rows, side, beat->key.name);
    if (kept->is_steady && beat->marks.count > 1)
      add_rates(kept, beat);
  }
}

static void take_totals(struct run_facts *run, struct compared_rows *rows, enum side side,
                        const struct analysis *analysis) {
  FOR_EACH (entry, analysis->whole.sites.entries) {
    const struct site *site = *entry;
    struct run_beat *kept = kept_beat(run, rows, side, site->key.name);
    kept->from_one_place = fmax(kept->from_one_place, (double)site->count);
  }
  const struct index *tables[] = {&analysis->whole.kernels, &analysis->whole.other_commands};
  for (size_t at = 0; at < COUNT_OF(tables); at++) {
    FOR_EACH (entry, tables[at]->entries) {
      const struct row *row = *entry;
      kept_beat(run, rows, side, row->key.name)->median_ns =
          (double)durations_percentile(&row->durations, 50);
    }
  }
}

/* Takes over the text. */
static const char *keep(struct compared_rows *rows, char *text) {
  const char *kept = intern(&rows->strings, text);
  free(text);
  return kept;
}

static void take_counts(struct run_facts *run, struct compared_rows *rows,
                        const struct analysis *analysis) {
  struct run_counts counts = run_counts_of(analysis);
  run->counts[COUNT_LAUNCHES] = (double)counts.launches;
  run->counts[COUNT_BYTES] = (double)counts.bytes;
  run->counts[COUNT_WAITS] = (double)counts.waits;
  if (counts.unsized_transfer)
    run->why_uncounted[COUNT_BYTES] =
        keep(rows, format_text("%s lacks the size of a transfer (%s).", run->input,
                               counts.unsized_transfer));
  if (counts.why_no_waits)
    run->why_uncounted[COUNT_WAITS] =
        keep(rows, format_text("%s does not hold the program's waits, because %s.", run->input,
                               counts.why_no_waits));
}

struct run_facts run_facts_of(struct compared_rows *rows, enum side side, const char *input,
                              const struct analysis *analysis, const struct beats *beats) {
  const struct steps *steps = analysis->timing.steps;
  struct missing missing = analysis_missing(analysis, NULL);
  struct run_facts run = {.input = intern(&rows->strings, input),
                          .active_ns = analysis->whole.active_ns,
                          .wall_ns = analysis->timing.split.wall_ns,
                          .lacks_commands_anywhere = missing.effects & MISSING_COMMANDS,
                          .is_serialised = missing.effects & MISSING_OVERLAP,
                          .starved = beats->starved_ns / fmax(beats->sampled_ns, 1),
                          .steps = steps ? steps->count : 0,
                          .median_step_ns = steps ? steps->median_ns : 0,
                          .has_step_range = steps && steps->range};
  if (missing.effects & (MISSING_COMMANDS | MISSING_STRETCHES)) {
    OWNED char *causes = describe_missing(missing);
    run.why_partial =
        keep(rows, format_text("Not every command of %s was recorded (%s).", input, causes));
  }
  FOR_EACH (source, analysis->profile->sources)
    FOR_EACH (ending, (*source)->endings)
      if (!ending->orphan && ending->wall_ns != GTAP_UNKNOWN)
        run.launched_ns = MAX(run.launched_ns, ending->wall_ns);
  take_counts(&run, rows, analysis);
  take_beats(&run, rows, side, analysis, beats);
  take_totals(&run, rows, side, analysis);
  return run;
}

void run_facts_free(struct run_facts *run) {
  index_free(&run->beats);
}
