#include "analysis/analysis.h"

#include "analysis/lines/reduced_lines.h"
#include "analysis/totals/reduced_reader.h"

void analysis_begin(struct analysis *analysis, struct walk *walk) {
  *analysis = (struct analysis){.profile = walk->profile, .query = walk->query};
  walk_add(walk, attribution_pass(&analysis->attribution));
  totals_begin(&analysis->whole, walk, &analysis->attribution, false);
  analysis->shown = &analysis->whole;
  if (query_filters(walk->query)) {
    analysis->shown = NEW(struct totals);
    totals_begin(analysis->shown, walk, &analysis->attribution, true);
  }
  clocks_begin(&analysis->clocks, walk);
  timing_begin(&analysis->timing, walk);
  object_counts_begin(&analysis->objects, walk);
  model_begin(&analysis->model, walk, &analysis->timing, &analysis->lines);
  collective_calls_begin(&analysis->collectives.calls, walk);
  memory_course_begin(&analysis->memory_course, walk, &analysis->lines);
  lines_begin(&analysis->lines, walk);
  analysis->whole.lines = analysis->shown->lines = &analysis->lines;
}

/* With launches missing inside its ranges, a row's device time would be too low. */
static void withhold_device_time(const struct analysis *analysis, struct row *row) {
  if (analysis_missing(analysis, row->key.process).effects & MISSING_AMONG_RECORDED ||
      is_more_than_negligible(row->inside.unrecorded_ns, row->durations.total) ||
      row->inside.unrecorded_ns > row->inside.device_ns ||
      is_more_than_negligible(row->inside.doubtful_ns, row->inside.device_ns))
    row->inside.device_ns = GTAP_UNKNOWN;
}

static void end_totals(struct analysis *analysis, struct totals *totals) {
  FOR_EACH (source, analysis->profile->sources) {
    const struct process *process = (*source)->process;
    if (process && (*source)->header.flags & GTAP_HEADER_REDUCED &&
        (totals == &analysis->whole || query_shows(analysis->query, process)))
      reduced_read(totals, totals == &analysis->whole ? &analysis->collectives.calls : NULL,
                   *source);
  }
  FOR_EACH (entry, analysis->profile->processes.entries) {
    const struct process *process = *entry;
    totals->processes[process->number].is_partial |= timing_is_partial(&analysis->timing, process);
  }
  FOR_EACH (row, totals->ranges.entries)
    withhold_device_time(analysis, *row);
  totals_end(totals);
}

void analysis_end(struct analysis *analysis) {
  attribution_end(&analysis->attribution);
  clocks_end(&analysis->clocks);
  collective_calls_end(&analysis->collectives.calls);
  timing_end(&analysis->timing);
  model_end(&analysis->model);
  reduced_lines_read(&analysis->lines);
  lines_end(&analysis->lines);
  end_totals(analysis, &analysis->whole);
  if (analysis->shown != &analysis->whole)
    end_totals(analysis, analysis->shown);
  for (size_t at = 0; at < analysis->profile->processes.entries.count; at++) {
    const char *names = analysis->whole.processes[at].missing;
    if (!names)
      continue;
    missing_add_named(&analysis->timing.missing[at], names);
    missing_add_named(&analysis->timing.missing_in_any, names);
  }
  collectives_end(&analysis->collectives, analysis->query, analysis->shown, &analysis->timing);
}

void analysis_free(struct analysis *analysis) {
  if (analysis->shown != &analysis->whole) {
    totals_free(analysis->shown);
    free(analysis->shown);
  }
  totals_free(&analysis->whole);
  clocks_free(&analysis->clocks);
  timing_free(&analysis->timing);
  object_counts_free(&analysis->objects);
  model_free(&analysis->model);
  collectives_free(&analysis->collectives);
  memory_course_free(&analysis->memory_course);
  lines_free(&analysis->lines);
}

struct missing analysis_missing(const struct analysis *analysis, const struct process *process) {
  struct missing missing =
      process ? analysis->timing.missing[process->number] : analysis->timing.missing_in_any;
  missing.effects |= analysis->whole.counted ? MISSING_OVERLAP : 0;
  return missing;
}
