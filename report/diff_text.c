#include "analysis/describe.h"
#include "report/diff.h"
#include "report/diff_lead.h"
#include "support/short_names.h"

#include <math.h>

static void write_overall(const struct diff_page *page, const struct overall *overall) {
  static const char *const step_titles[] = {[BASIS_STEP] = "median step",
                                            [BASIS_LAUNCHES] = "median step, for equal work",
                                            [BASIS_RUN] = "mean step, for equal work"};
  static const struct column columns[] = {{"Run", COLUMN_NAME, 0},
                                          {"Time", COLUMN_NUMBER, 1},
                                          {"Change", COLUMN_NUMBER, 0},
                                          {"Verdict", COLUMN_NAME, 0}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  for (enum overall_kind kind = 0; kind < OVERALL_LAUNCHES; kind++) {
    const struct change *change = &overall->figures[kind].change;
    if (kind == OVERALL_STEP && !has_steps(&overall->work))
      continue;
    table_add(&table, kind == OVERALL_STEP && !isnan(change->share)
                          ? step_titles[overall->work.basis]
                          : overall_names[kind]);
    table_add_both(page, &table, change->before, change->after, spell_time, false);
    table_add_change(&table, change);
    table_add(&table, overall_verdict(change));
  }
  diff_page_table(page, &table, NULL);
}

static char *title_of(const struct compared *row, enum compared_table kind) {
  if (kind != COMPARED_KERNELS && kind != COMPARED_VARIANTS)
    return must(strdup(row->name));
  OWNED char *name = short_kernel_name(row->name);
  return row->variant ? format_text("%s: %s", name, row->variant) : must(strdup(name));
}

static void add_row(const struct diff_page *page, struct table *table, const struct compared *row,
                    enum compared_table kind) {
  OWNED char *title = title_of(row, kind);
  table_add(table, title);
  for (enum measure measure = 0; measure < MEASURES; measure++) {
    struct change change = row->changes[measure];
    real_speller *spell = measure == MEASURE_COUNT       ? spell_count
                          : measure == MEASURE_BANDWIDTH ? spell_rate
                                                         : spell_time;
    change.share = is_on(row, BEFORE) && is_on(row, AFTER) ? change.share : NAN;
    if (isnan(change.before) && isnan(change.after))
      table_add(table, NULL);
    else
      table_add_both(page, table, change.before, change.after, spell, measure == MEASURE_COUNT);
    if (measure != MEASURE_COUNT && measure != MEASURE_DEVICE)
      table_add_change(table, &change);
  }
  table_add(table, row->regressed ? "REGRESSED" : row->verdict);
}

static void write_rows(const struct diff_page *page, const struct comparison *comparison,
                       enum compared_table kind) {
  static const char *const titles[COMPARED_TABLES] = {"Kernel", "Variant", "Transfer",
                                                      "Range (host time)", "Collective"};
  static const char *const summaries[COMPARED_TABLES] = {"Kernels", "Variants", "Transfers",
                                                         "Ranges", "Collectives"};
  bool is_collective = kind == COMPARED_COLLECTIVES;
  const struct column columns[] = {
      {titles[kind], COLUMN_NAME, 0},
      {"Count", COLUMN_NUMBER, 2},
      {is_collective ? NULL : "Median", COLUMN_NUMBER, 3},
      {is_collective ? NULL : "Of median", COLUMN_NUMBER, 0},
      {"Total", COLUMN_NUMBER, 1},
      {"Change", COLUMN_NUMBER, 0},
      {kind == COMPARED_RANGES ? "On the device" : NULL, COLUMN_NUMBER, 4},
      {is_collective ? "Bus bandwidth" : NULL, COLUMN_NUMBER, 0},
      {is_collective ? "Change" : NULL, COLUMN_NUMBER, 0},
      {"Verdict", COLUMN_NAME, 0}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  FOR_EACH (entry, comparison->rows.tables[kind].entries)
    if (is_worth_showing(*entry))
      add_row(page, &table, *entry, kind);
  diff_page_table(page, &table, summaries[kind]);
}

static void write_details(const struct diff_page *page, const struct comparison *comparison) {
  const struct column columns[] = {{"Kernel", COLUMN_NAME, 0},
                                   {"Detail", COLUMN_NAME, 0},
                                   {"Before", COLUMN_NUMBER, 0},
                                   {"After", COLUMN_NUMBER, 0}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  FOR_EACH (entry, comparison->rows.tables[COMPARED_KERNELS].entries) {
    const struct compared *row = *entry;
    OWNED char *name = short_kernel_name(row->name);
    if (!is_on(row, BEFORE) || !is_on(row, AFTER))
      continue;
    FOR_EACH (detail, row->details) {
      table_add(&table, detail == row->details.items ? name : NULL);
      table_add(&table, detail->name);
      table_add(&table, as_real(detail->values[BEFORE]).text);
      table_add(&table, as_real(detail->values[AFTER]).text);
    }
  }
  diff_page_table(page, &table, "Resources and counters");
}

void write_diff_text(const struct terminal *terminal, const struct comparison *comparison,
                     bool as_markdown) {
  struct diff_page page = {terminal, as_markdown};
  write_diff_lead(&page, comparison);
  OWNED char *before = describe_count(comparison->runs[BEFORE].count, "run", "runs");
  OWNED char *regressions = describe_count(comparison->rows.regressions, "kernel", "kernels");
  struct text sentence = {0};
  text_add(&sentence, "%s before, %zu after. A change with ~ is within the noise.", before,
           comparison->runs[AFTER].count);
  if (comparison->rows.regressions)
    text_add(&sentence, " %s grew past the limit.", regressions);
  diff_page_paragraph(&page, sentence.bytes);
  free(sentence.bytes);
  write_overall(&page, &comparison->overall);
  for (enum compared_table kind = 0; kind < COMPARED_TABLES; kind++)
    write_rows(&page, comparison, kind);
  write_details(&page, comparison);
  FOR_EACH (warning, comparison->doubts.warnings)
    diff_page_paragraph(&page, *warning);
}
