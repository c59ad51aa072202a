/* Two sides' runs, and all that is concluded from them. It keeps nothing of the profiles. A zeroed
 * struct is empty. */
#pragma once

#include "analysis/diff/gate.h"
#include "analysis/diff/line_changes.h"

struct comparison {
  struct gate_rules rules;
  source_reader *read_source;
  struct compared_rows rows;
  struct doubts doubts;
  struct side_runs runs[SIDES];
  struct side_lines lines[SIDES];

  /* Once it is concluded: */
  struct overall overall;
  struct gate_verdict gate;
  struct line_changes line_changes;
  const char *why_no_limit; /* why the kernels' limit can be neither passed nor failed; or NULL */
};

/* `input` names it in warnings. `beats` are from the same walk as `analysis`. */
void comparison_add_run(struct comparison *comparison, enum side side, const char *input,
                        const struct analysis *analysis, const struct beats *beats,
                        const struct diagnoses *diagnoses);
/* Each side has a run. `limit` is the share by which a kernel may grow; NaN if there is none. */
void comparison_conclude(struct comparison *comparison, double limit);
void comparison_free(struct comparison *comparison);
