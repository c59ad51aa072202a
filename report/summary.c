#include "report/summary.h"

#include "analysis/diagnoses/explain.h"
#include "analysis/hangs.h"

void summary_compute(struct summary *summary, struct profile *profile, enum grouping grouping) {
  *summary = (struct summary){.profile = profile};
  analysis_compute(&summary->analysis, &summary->totals, profile, grouping);
  summary->findings = findings_detect(&summary->analysis, &summary->totals);
  summary->triage = triage(&summary->analysis, &summary->totals);
  explain_profile(&(struct explanation){profile, &summary->totals, &summary->diagnoses});
}

void summary_free(struct summary *summary) {
  totals_free(&summary->totals, summary->profile);
  analysis_free(&summary->analysis);
  findings_free(&summary->findings);
  strings_free(&summary->triage);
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
