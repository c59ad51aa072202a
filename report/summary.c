#include "report/summary.h"

#include "analysis/diagnoses/explain.h"
#include "analysis/hangs.h"

/* A what-if that cannot be answered is an error, and not a gain of nothing. */
static char *problem_of_what_ifs(const struct answer *answer, const struct query *query) {
  if (query->what_if_count && !answer->graph)
    return format_text("--what-if needs the whole course of the run. %s", answer->verdict);
  for (size_t at = 0; at < query->what_if_count; at++) {
    const char *name = query->what_ifs[at].name;
    if (answer->predictions.each[at].target)
      continue;
    OWNED char *nearest = nearest_target(answer->graph, name);
    return format_text(
        "--what-if: no kernel, transfer, range or line with any time is called '%s'; "
        "the nearest is '%s'",
        name, or_unknown(nearest));
  }
  return NULL;
}

void summary_compute_in(struct summary *summary, struct walk *walk) {
  *summary = (struct summary){.profile = walk->profile};
  analysis_begin(&summary->analysis, walk);
  walk_run(walk);
  analysis_end(&summary->analysis);
  summary->totals = summary->analysis.shown;
  summary->whole = &summary->analysis.whole;
  answer_find(&summary->answer, &summary->analysis);
  if (!summary->profile->error)
    summary->profile->error = problem_of_what_ifs(&summary->answer, walk->query);
  summary->hangs = describe_hangs(summary->whole);
  explain_profile(&(struct explanation){summary->profile, summary->whole, &summary->diagnoses});
}

void summary_compute(struct summary *summary, struct profile *profile, const struct query *query) {
  summary_compute_in(summary, &(struct walk){.profile = profile, .query = query});
}

void summary_free(struct summary *summary) {
  analysis_free(&summary->analysis);
  answer_free(&summary->answer);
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
