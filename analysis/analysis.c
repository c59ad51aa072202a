#include "analysis/analysis.h"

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
  timing_begin(&analysis->timing, walk);
  patterns_begin(&analysis->patterns, walk);
}

static void end_totals(const struct analysis *analysis, struct totals *totals) {
  FOR_EACH (source, analysis->profile->sources) {
    const struct process *process = (*source)->process;
    if (process && (*source)->header.flags & GTAP_HEADER_REDUCED &&
        (totals == &analysis->whole || query_shows(analysis->query, process)))
      reduced_read(totals, *source);
  }
  FOR_EACH (entry, analysis->profile->processes.entries) {
    const struct process *process = *entry;
    totals->processes[process->number].is_partial |= timing_is_partial(&analysis->timing, process);
  }
  totals_end(totals);
}

void analysis_end(struct analysis *analysis) {
  attribution_end(&analysis->attribution);
  timing_end(&analysis->timing);
  end_totals(analysis, &analysis->whole);
  if (analysis->shown != &analysis->whole)
    end_totals(analysis, analysis->shown);
  for (size_t at = 0; at < analysis->profile->processes.entries.count; at++)
    if (analysis->whole.processes[at].missing)
      missing_add_named(&analysis->timing.missing[at], analysis->whole.processes[at].missing);
}

void analysis_free(struct analysis *analysis) {
  if (analysis->shown != &analysis->whole) {
    totals_free(analysis->shown);
    free(analysis->shown);
  }
  totals_free(&analysis->whole);
  timing_free(&analysis->timing);
  patterns_free(&analysis->patterns);
}

unsigned analysis_missing(const struct analysis *analysis, const struct process *process) {
  unsigned effects = analysis->whole.counted ? MISSING_OVERLAP : 0;
  if (process)
    return effects | analysis->timing.missing[process->number].effects;
  for (size_t at = 0; at < analysis->profile->processes.entries.count; at++)
    effects |= analysis->timing.missing[at].effects;
  return effects;
}
