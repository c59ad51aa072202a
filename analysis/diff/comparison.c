#include "analysis/diff/comparison.h"

void comparison_add_run(struct comparison *comparison, enum side side, const char *input,
                        const struct analysis *analysis, const struct beats *beats,
                        const struct diagnoses *diagnoses) {
  struct compared_rows *rows = &comparison->rows;
  doubts_add_run(&comparison->doubts, side, input, analysis, diagnoses);
  compared_rows_add_run(rows, side, analysis);
  APPEND(comparison->runs[side], run_facts_of(rows, side, input, analysis, beats));
  side_lines_add_run(&comparison->lines[side], rows, side, &comparison->runs[side], analysis,
                     comparison->read_source);
}

void comparison_conclude(struct comparison *comparison, double limit) {
  static const char *const unrelated =
      "No kernel ran on both sides. --kernel pairs one that was renamed.";
  struct doubts *doubts = &comparison->doubts;
  doubts_compare_mishaps(doubts);
  doubts_conclude(doubts);
  comparison->overall = overall_of(comparison->runs, doubts);
  compared_rows_conclude(
      &comparison->rows,
      (struct row_terms){limit, doubts->scopes_differ, comparison->overall.work.lengths_differ},
      &doubts->warnings);
  comparison->line_changes =
      line_changes_of(comparison->lines, comparison->runs, &comparison->overall);
  comparison->gate = gate_judge(&comparison->rules, &comparison->overall);
  bool is_related = shares_a_kernel(&comparison->rows);
  if (!is_related && comparison->rules.count)
    strings_add(&doubts->warnings, unrelated);
  comparison->why_no_limit = doubts->why_broken        ? doubts->why_broken
                             : doubts->why_other_times ? doubts->why_other_times
                             : is_related              ? NULL
                                                       : unrelated;
}

void comparison_free(struct comparison *comparison) {
  for (enum side side = 0; side < SIDES; side++) {
    FOR_EACH (run, comparison->runs[side])
      run_facts_free(run);
    free(comparison->runs[side].items);
    side_lines_free(&comparison->lines[side]);
  }
  free(comparison->line_changes.rows.items);
  free(comparison->gate.rules.items);
  rules_free(&comparison->rules);
  doubts_free(&comparison->doubts);
  compared_rows_free(&comparison->rows);
}
