#include "report/diff.h"
#include "report/json.h"

enum { SCHEMA = 1 };

static void write_row(struct json *json, const struct compared *row) {
  static const char *const measures[MEASURES] = {"count", "median_ns", "total_ns"};
  json_open(json, NULL, '{');
  json_string(json, "name", row->name);
  if (row->variant)
    json_string(json, "variant", row->variant);
  json_string(json, "old_name", row->old_name);
  json_string(json, "verdict", compared_verdict(row));
  json_bool(json, "regressed", row->regressed);
  for (enum measure measure = 0; measure < MEASURES; measure++) {
    const struct change *change = &row->changes[measure];
    json_open(json, measures[measure], '{');
    json_real(json, "before", change->before);
    json_real(json, "after", change->after);
    json_real(json, "change", change->share);
    json_real(json, "noise", change->noise);
    json_bool(json, "beyond_noise", change->beyond_noise);
    json_close(json, '}');
  }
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

void write_diff_json(FILE *out, const struct comparison *comparison) {
  static const char *const tables[COMPARED_TABLES] = {"overall", "kernels", "variants", "transfers",
                                                      "ranges"};
  struct json json = {.out = out, .expanded_depth = 2};
  json_open(&json, NULL, '{');
  json_unsigned(&json, "schema", SCHEMA);
  json_unsigned(&json, "runs_before", comparison->runs[BEFORE]);
  json_unsigned(&json, "runs_after", comparison->runs[AFTER]);
  json_unsigned(&json, "regressions", comparison->regressions);
  for (enum compared_table table = 0; table < COMPARED_TABLES; table++) {
    json_open(&json, tables[table], '[');
    FOR_EACH (row, comparison->tables[table].entries)
      if (is_worth_showing(*row))
        write_row(&json, *row);
    json_close(&json, ']');
  }
  json_strings(&json, "warnings", &comparison->warnings);
  json_close(&json, '}');
}
