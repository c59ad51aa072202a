#include "report/diff.h"
#include "report/diff_lead.h"
#include "report/json.h"

enum { SCHEMA = 1 };

static void write_change_members(struct json *json, const struct change *change) {
  json_real(json, "before", change->before);
  json_real(json, "after", change->after);
  json_real(json, "change", change->share);
  json_real(json, "noise", change->noise);
  json_bool(json, "beyond_noise", change->beyond_noise);
}

static void write_change(struct json *json, const char *key, const struct change *change) {
  json_open(json, key, '{');
  write_change_members(json, change);
  json_close(json, '}');
}

static void write_row(struct json *json, const struct compared *row, enum compared_table table) {
  json_open(json, NULL, '{');
  json_string(json, "name", row->name);
  if (row->variant)
    json_string(json, "variant", row->variant);
  json_string(json, "old_name", row->old_name);
  json_string(json, "verdict", row->verdict);
  json_bool(json, "regressed", row->regressed);
  write_change(json, "count", &row->changes[MEASURE_COUNT]);
  if (table != COMPARED_COLLECTIVES)
    write_change(json, "median_ns", &row->changes[MEASURE_MEDIAN]);
  write_change(json, "total_ns", &row->changes[MEASURE_TOTAL]);
  if (table == COMPARED_RANGES)
    write_change(json, "device_ns", &row->changes[MEASURE_DEVICE]);
  if (table == COMPARED_COLLECTIVES)
    write_change(json, "bus_bytes_per_second", &row->changes[MEASURE_BANDWIDTH]);
  json_open(json, "details", '[');
  FOR_EACH (detail, row->details) {
    json_open(json, NULL, '{');
    json_string(json, "name", detail->name);
    json_real(json, "before", detail->values[BEFORE]);
    json_real(json, "after", detail->values[AFTER]);
    json_close(json, '}');
  }
  json_close(json, ']');
  json_close(json, '}');
}

/* Each has the form of a row, with its one figure as the median and the total. */
static void write_overall(struct json *json, const struct overall *overall) {
  json_open(json, "overall", '[');
  for (enum overall_kind kind = 0; kind < OVERALL_LAUNCHES; kind++) {
    struct change change = overall->figures[kind].change;
    if (kind != OVERALL_STEP || has_steps(&overall->work))
      write_row(json,
                &(struct compared){.name = overall_names[kind],
                                   .verdict = overall_verdict(&change),
                                   .changes = {change_with_margin(1, 1, 0), change, change}},
                COMPARED_TABLES);
  }
  json_close(json, ']');
  json_open(json, "counts", '{');
  for (enum overall_kind kind = OVERALL_LAUNCHES; kind < OVERALL_KINDS; kind++)
    write_change(json, overall_names[kind], &overall->figures[kind].change);
  json_close(json, '}');
}

static void write_step(struct json *json, const struct overall *overall) {
  static const char *const bases[] = {
      [BASIS_STEP] = "step", [BASIS_LAUNCHES] = "launches", [BASIS_RUN] = "run"};
  OWNED char *compared = describe_overall(overall, OVERALL_STEP);
  json_open(json, "step", '{');
  json_string(json, "basis", bases[overall->work.basis]);
  json_string(json, "kernel", overall->work.kernel);
  json_string(json, "compared", compared);
  json_real(json, "steps_before", overall->work.steps[BEFORE]);
  json_real(json, "steps_after", overall->work.steps[AFTER]);
  json_bool(json, "lengths_differ", overall->work.lengths_differ);
  write_change(json, "ns", &overall->figures[OVERALL_STEP].change);
  json_close(json, '}');
}

static void write_gate(struct json *json, const struct comparison *comparison) {
  if (!comparison->rules.count) {
    json_literal(json, "gate", "null");
    return;
  }
  json_open(json, "gate", '{');
  json_string(json, "result", gate_result_names[comparison->gate.result]);
  json_open(json, "rules", '[');
  FOR_EACH (judged, comparison->gate.rules) {
    OWNED char *compared = describe_overall(&comparison->overall, judged->kind);
    json_open(json, NULL, '{');
    json_string(json, "rule", judged->rule->text);
    json_string(json, "result", gate_result_names[judged->result]);
    json_string(json, "compared", compared);
    json_string(json, "reason", judged->why_not_judged);
    write_change_members(json, &comparison->overall.figures[judged->kind].change);
    json_close(json, '}');
  }
  json_close(json, ']');
  json_close(json, '}');
}

static uint64_t number_of(const struct side_line *line) {
  return line && line->key.file ? line->number : GTAP_UNKNOWN;
}

static void write_lines(struct json *json, const struct line_changes *changes) {
  static const char *const figures[LINE_FIGURES] = {"host_ns", "device_ns", "wait_ns", "launches",
                                                    "waits"};
  json_string(json, "lines_for", changes->is_for_each_step ? "step" : "run");
  json_open(json, "lines", '[');
  FOR_EACH (row, changes->rows) {
    const struct side_line *line = changed_line(row);
    json_open(json, NULL, '{');
    json_string(json, "file", line->key.file);
    json_unsigned(json, "line", number_of(row->lines[AFTER]));
    json_unsigned(json, "old_line", number_of(row->lines[BEFORE]));
    json_string(json, "function", line->function);
    json_string(json, "text", line->text);
    for (enum line_figure figure = 0; figure < LINE_FIGURES; figure++) {
      json_open(json, figures[figure], '{');
      json_real(json, "before", row->figures[BEFORE][figure]);
      json_real(json, "after", row->figures[AFTER][figure]);
      json_close(json, '}');
    }
    json_close(json, '}');
  }
  json_close(json, ']');
}

void write_diff_json(FILE *out, const struct comparison *comparison) {
  static const char *const tables[COMPARED_TABLES] = {"kernels", "variants", "transfers", "ranges",
                                                      "collectives"};
  struct json json = {.out = out, .expanded_depth = 2};
  OWNED char *summary =
      describe_outcome(&(struct diff_page){&(struct terminal){0}, false}, &comparison->overall);
  json_open(&json, NULL, '{');
  json_unsigned(&json, "schema", SCHEMA);
  json_string(&json, "summary", summary);
  json_unsigned(&json, "runs_before", comparison->runs[BEFORE].count);
  json_unsigned(&json, "runs_after", comparison->runs[AFTER].count);
  json_unsigned(&json, "regressions", comparison->rows.regressions);
  write_gate(&json, comparison);
  write_step(&json, &comparison->overall);
  write_overall(&json, &comparison->overall);
  write_lines(&json, &comparison->line_changes);
  for (enum compared_table table = 0; table < COMPARED_TABLES; table++) {
    json_open(&json, tables[table], '[');
    FOR_EACH (row, comparison->rows.tables[table].entries)
      if (is_worth_showing(*row))
        write_row(&json, *row, table);
    json_close(&json, ']');
  }
  json_strings(&json, "warnings", &comparison->doubts.warnings);
  json_close(&json, '}');
}
