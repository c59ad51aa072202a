/* Every event as a row of one table, whose first column says what it is. */
#include "report/csv_report.h"
#include "report/export/rows.h"

static void write_row(void *out, const struct rows *rows) {
  char buffer[SPELLING_SIZE];
  fputs_unlocked(table_specs[rows->table].name, out);
  for (const struct value *cell = rows->cells; cell < rows->cells + COLUMN_COUNT; cell++) {
    if (cell->type == VALUE_TEXT) {
      write_text_cell(out, cell->text);
      continue;
    }
    fputc_unlocked(',', out);
    if (cell->type != VALUE_UNKNOWN)
      fputs_unlocked(value_spelling(cell, buffer), out);
  }
  fputc_unlocked('\n', out);
}

void write_event_csv(const struct export_target *target, struct profile *profile) {
  struct rows rows = {.profile = profile};
  fputs("table", target->out);
  for (size_t column = 0; column < COLUMN_COUNT; column++)
    write_text_cell(target->out, column_specs[column].name);
  fputc('\n', target->out);
  walk_rows(target, &rows, write_row, target->out);
  rows_free(&rows);
}
