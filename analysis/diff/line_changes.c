#include "analysis/diff/line_changes.h"

#include "analysis/diff/line_pairs.h"

#include <math.h>

/* Of the change of the step or the run, which a line's time must explain to be worth a look. */
#define LEAST_SHARE 0.05
#define ERRORS_OF_SAMPLING 3

/* What one scope's figures rest on. */
struct line_scale {
  enum line_scope scope;
  const struct change *time;
  double units[SIDES]; /* in all runs of a side; 0 if one of them has none */
};

static double units_in(const struct equal_work *work, struct run_facts *run,
                       enum line_scope scope) {
  if (scope == IN_RUN)
    return 1;
  struct unit_beat unit = unit_beat_of(work, run);
  return unit.beat ? unit.beat->in_steady_span / unit.in_a_unit : 0;
}

static struct line_scale scale_of(const struct side_runs runs[SIDES], const struct overall *overall,
                                  enum line_scope scope, enum overall_kind kind) {
  struct line_scale scale = {scope, &overall->figures[kind].change, {0}};
  for (enum side side = 0; side < SIDES; side++) {
    FOR_EACH (run, runs[side]) {
      double units = units_in(&overall->work, run, scope);
      scale.units[side] = units > 0 ? scale.units[side] + units : 0;
      if (units == 0)
        break;
    }
  }
  return scale;
}

static bool is_recorded(const struct side_lines *side, enum line_figure figure) {
  return side->runs_with_lines == (figure == AT_HOST ? side->runs_with_samples
                                   : figure == AT_WAITS || figure == AT_WAITING
                                       ? side->runs_with_waits
                                       : side->runs_with_lines);
}

static double least_change(const struct side_lines sides[SIDES], const struct line_scale *scale,
                           const struct line_change *row, enum line_figure figure) {
  double larger = fmax(row->figures[BEFORE][figure], row->figures[AFTER][figure]);
  /* One at the edge of a span may be in it or not. */
  if (figure >= AT_LAUNCHES)
    return scale->scope == IN_RUN
               ? 0
               : fmin(1.5 * ((double)sides[BEFORE].runs_with_lines / scale->units[BEFORE] +
                             (double)sides[AFTER].runs_with_lines / scale->units[AFTER]),
                      0.4 * larger);
  if (!scale->time->beyond_noise)
    return INFINITY;
  double variance = 0;
  for (enum side side = 0; figure == AT_HOST && side < SIDES; side++)
    variance += row->figures[side][figure] * sides[side].sample_ns / scale->units[side];
  /* Where samples are all that a line has on either side, a few of them are a sign. */
  double errors =
      row->lines[BEFORE] && row->lines[AFTER] ? ERRORS_OF_SAMPLING : ERRORS_OF_SAMPLING - 1;
  return fmax(
      fmax(LEAST_SHARE * fabs(scale->time->after - scale->time->before), LEAST_SHARE * larger),
      errors * sqrt(variance));
}

static void consider(struct line_changes *changes, const struct side_lines sides[SIDES],
                     const struct line_scale *scale, struct line_change row) {
  /* Time spent waiting is mostly that of kernels from another line, which should come first. */
  static const double weights[LINE_FIGURES] = {[AT_HOST] = 1, [AT_DEVICE] = 1, [AT_WAITING] = 0.5};
  bool has_changed = false;
  for (enum line_figure figure = 0; figure < LINE_FIGURES; figure++) {
    for (enum side side = 0; side < SIDES; side++) {
      double sum = row.lines[side] ? row.lines[side]->sums[scale->scope][figure] : 0;
      row.figures[side][figure] =
          is_recorded(&sides[side], figure) ? sum / scale->units[side] : NAN;
    }
    double change = fabs(row.figures[AFTER][figure] - row.figures[BEFORE][figure]);
    has_changed |= row.has_changed[figure] = change > least_change(sides, scale, &row, figure);
    row.weight += isnan(change) ? 0 : weights[figure] * change;
  }
  if (has_changed)
    APPEND(changes->rows, row);
}

static int compare_weights(const void *left, const void *right) {
  const struct line_change *a = left;
  const struct line_change *b = right;
  if (a->weight != b->weight)
    return COMPARE(b->weight, a->weight);
  return strcmp(changed_line(a)->key.place, changed_line(b)->key.place);
}

static struct line_changes changes_in(struct side_lines sides[SIDES], struct line_scale scale) {
  struct line_changes changes = {.is_for_each_step = scale.scope == IN_STEADY_SPAN};
  if (scale.units[BEFORE] == 0 || scale.units[AFTER] == 0)
    return changes;
  FOR_EACH (entry, sides[BEFORE].lines.entries) {
    const struct side_line *line = *entry;
    consider(&changes, sides, &scale, (struct line_change){.lines = {line, line->partner}});
  }
  FOR_EACH (entry, sides[AFTER].lines.entries) {
    const struct side_line *line = *entry;
    if (!line->partner)
      consider(&changes, sides, &scale, (struct line_change){.lines = {NULL, line}});
  }
  SORT(changes.rows, compare_weights);
  return changes;
}

static bool has_text(const struct side_lines *side, const char *file) {
  FOR_EACH (entry, side->lines.entries) {
    const struct side_line *line = *entry;
    if (line->text && line->key.file == file)
      return true;
  }
  return false;
}

struct line_changes line_changes_of(struct side_lines sides[SIDES],
                                    const struct side_runs runs[SIDES],
                                    const struct overall *overall) {
  const struct overall_figure *figures = overall->figures;
  struct line_changes changes = {0};
  if (sides[BEFORE].runs_with_lines < runs[BEFORE].count ||
      sides[AFTER].runs_with_lines < runs[AFTER].count)
    return changes;
  pair_lines(sides);
  if (has_steps(&overall->work) && !figures[OVERALL_LAUNCHES].why_unknown)
    changes = changes_in(sides, scale_of(runs, overall, IN_STEADY_SPAN, OVERALL_STEP));
  if (!changes.rows.count && !overall->work.lengths_differ &&
      !figures[OVERALL_LAUNCHES].why_unknown)
    changes =
        changes_in(sides, scale_of(runs, overall, IN_RUN,
                                   figures[OVERALL_ACTIVE].change.beyond_noise ? OVERALL_ACTIVE
                                                                               : OVERALL_PROGRAM));
  FOR_EACH (row, changes.rows) {
    const struct side_line *old = row->lines[BEFORE];
    changes.lacks_old_text |=
        old && !old->text && old->key.file && has_text(&sides[AFTER], old->key.file);
  }
  return changes;
}
