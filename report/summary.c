#include "report/summary.h"

#include "analysis/diagnoses/explain.h"
#include "analysis/hangs.h"

void summary_compute_in(struct summary *summary, struct walk *walk) {
  *summary = (struct summary){.profile = walk->profile};
  analysis_begin(&summary->analysis, walk);
  walk_run(walk);
  analysis_end(&summary->analysis);
  summary->totals = summary->analysis.shown;
  summary->whole = &summary->analysis.whole;
  summary->findings = findings_detect(&summary->analysis);
  summary->hangs = describe_hangs(summary->whole);
  explain_profile(&(struct explanation){summary->profile, summary->whole, &summary->diagnoses});
}

void summary_compute(struct summary *summary, struct profile *profile, const struct query *query) {
  summary_compute_in(summary, &(struct walk){.profile = profile, .query = query});
}

void summary_free(struct summary *summary) {
  analysis_free(&summary->analysis);
  findings_free(&summary->findings);
  strings_free(&summary->hangs);
  diagnoses_free(&summary->diagnoses);
}

const struct ending *summary_ending(const struct summary *summary, const struct source **launcher) {
  const struct ending *found = NULL;
  size_t launchers = 0;
  FOR_EACH (source, summary->profile->sources) {
    launchers += (*source)->is_launcher;
    FOR_EACH (ending, (*source)->endings) {
      if (!ending->orphan) {
        found = ending;
        *launcher = *source;
      }
    }
  }
  return launchers == 1 && summary->profile->runs.count == 1 ? found : NULL;
}
