/* Every event as a row of one table, whose first column says what it is. */
#include "report/csv_report.h"
#include "report/export/rows.h"

static void write_row(void *out, const struct event_row *row) {
  char buffer[SPELLING_SIZE];
  fputs_unlocked(table_specs[row->table].name, out);
  for (const struct value *cell = row->cells; cell < row->cells + TABLE_COLUMN_COUNT; cell++) {
    if (cell->type == VALUE_TEXT) {
      write_text_cell(out, cell->text);
      continue;
    }
    fputc_unlocked(',', out);
    if (value_is_known(cell))
      fputs_unlocked(value_spelling(cell, buffer), out);
  }
  fputc_unlocked('\n', out);
}

void write_event_csv(const struct export_job *job) {
  struct event_row row = {.profile = job->profile};
  fputs("table", job->out);
  for (size_t column = 0; column < TABLE_COLUMN_COUNT; column++)
    write_text_cell(job->out, column_specs[column].name);
  fputc('\n', job->out);
  walk_rows(job, &row, write_row, job->out);
  row_free(&row);
}
