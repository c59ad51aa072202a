#include "analysis/describe.h"
#include "report/diff.h"
#include "report/markdown.h"
#include "support/short_names.h"
#include "support/units.h"

#include <math.h>

struct diff_page {
  const struct terminal *terminal;
  bool as_markdown;
};

static void finish(const struct diff_page *page, struct table *table) {
  if (page->as_markdown)
    table_finish_as_markdown(table, page->terminal->out);
  else
    table_finish(table, page->terminal);
}

static void write_sentence(const struct diff_page *page, const char *text) {
  if (page->as_markdown)
    markdown_write(page->terminal->out, text, "\n");
  else
    terminal_paragraph(page->terminal, 0, text);
}

static struct figure figure_of(enum measure measure, double value) {
  if (isnan(value))
    return (struct figure){"none"};
  return measure == MEASURE_COUNT ? as_real(value) : as_time((uint64_t)fmin(value + 0.5, 1e18));
}

static void add_change(const struct diff_page *page, struct table *table,
                       const struct compared *row, enum measure measure) {
  const struct change *change = &row->changes[measure];
  struct figure before = figure_of(measure, change->before);
  struct figure after = figure_of(measure, change->after);
  OWNED char *both =
      format_text("%s %s %s", before.text, page->terminal->unicode ? "→" : "->", after.text);
  OWNED char *share =
      format_text("%s%+.1f%%", change->beyond_noise ? "" : "~", 100 * change->share);
  table_add(table,
            measure == MEASURE_COUNT && change->before == change->after ? before.text : both);
  if (measure != MEASURE_COUNT)
    table_add(table,
              is_on(row, BEFORE) && is_on(row, AFTER) && isfinite(change->share) ? share : NULL);
}

static char *title_of(const struct compared *row, enum compared_table kind) {
  if (kind != COMPARED_KERNELS && kind != COMPARED_VARIANTS)
    return must(strdup(row->name));
  OWNED char *name = short_kernel_name(row->name);
  return row->variant ? format_text("%s: %s", name, row->variant) : must(strdup(name));
}

static void write_rows(const struct diff_page *page, const struct comparison *comparison,
                       enum compared_table kind) {
  static const char *const titles[COMPARED_TABLES] = {"Run", "Kernel", "Variant", "Transfer",
                                                      "Range"};
  bool overall = kind == COMPARED_RUN;
  const struct column columns[] = {{titles[kind], COLUMN_NAME, 0},
                                   {overall ? NULL : "Count", COLUMN_NUMBER, 2},
                                   {overall ? NULL : "Median", COLUMN_NUMBER, 3},
                                   {overall ? NULL : "Change", COLUMN_NUMBER, 0},
                                   {overall ? "Time" : "Total", COLUMN_NUMBER, 1},
                                   {"Change", COLUMN_NUMBER, 0},
                                   {"Verdict", COLUMN_NAME, 0}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  FOR_EACH (entry, comparison->tables[kind].entries) {
    const struct compared *row = *entry;
    if (!is_worth_showing(row))
      continue;
    OWNED char *title = title_of(row, kind);
    table_add(&table, title);
    for (enum measure measure = 0; measure < MEASURES; measure++)
      add_change(page, &table, row, measure);
    table_add(&table, row->regressed ? "REGRESSED" : compared_verdict(row));
  }
  finish(page, &table);
}

static void write_details(const struct diff_page *page, const struct comparison *comparison) {
  const struct column columns[] = {{"Kernel", COLUMN_NAME, 0},
                                   {"Detail", COLUMN_NAME, 0},
                                   {"Before", COLUMN_NUMBER, 0},
                                   {"After", COLUMN_NUMBER, 0}};
  struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
  FOR_EACH (entry, comparison->tables[COMPARED_KERNELS].entries) {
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
  finish(page, &table);
}

void write_diff_text(const struct terminal *terminal, const struct comparison *comparison,
                     bool as_markdown) {
  struct diff_page page = {terminal, as_markdown};
  OWNED char *before = describe_count(comparison->runs[BEFORE], "run", "runs");
  OWNED char *regressions = describe_count(comparison->regressions, "kernel", "kernels");
  struct text headline = {0};
  text_add(&headline, "gputap: %s before, %zu after. A change with ~ is within the noise.", before,
           comparison->runs[AFTER]);
  if (comparison->regressions)
    text_add(&headline, " %s grew past the limit.", regressions);
  write_sentence(&page, headline.bytes);
  free(headline.bytes);
  for (enum compared_table kind = 0; kind < COMPARED_TABLES; kind++)
    write_rows(&page, comparison, kind);
  write_details(&page, comparison);
  FOR_EACH (warning, comparison->warnings) {
    fputc('\n', terminal->out);
    write_sentence(&page, *warning);
  }
}
