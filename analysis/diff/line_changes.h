/* The user's own lines that changed the step most; or the run, where no step explains it. */
#pragma once

#include "analysis/diff/overall.h"
#include "analysis/diff/side_lines.h"

struct line_change {
  const struct side_line *lines[SIDES]; /* NULL on a side that has no such line */
  double figures[SIDES][LINE_FIGURES];  /* NaN for one that was not recorded */
  bool has_changed[LINE_FIGURES];
  double weight;
};

/* As it is now, if it is still there. */
static inline const struct side_line *changed_line(const struct line_change *change) {
  return change->lines[change->lines[AFTER] ? AFTER : BEFORE];
}

struct line_changes {
  ARRAY(struct line_change) rows; /* the largest change first */
  bool is_for_each_step;          /* and else for the whole run */
  bool lacks_old_text;            /* of a row, though the newer text is known */
};

/* It points into `sides`. Free `rows.items`. */
struct line_changes line_changes_of(struct side_lines sides[SIDES],
                                    const struct side_runs runs[SIDES],
                                    const struct overall *overall);
