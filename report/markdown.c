#include "report/markdown.h"

#include "base/files.h"

#include <string.h>

void markdown_write(FILE *out, const char *text, const char *after) {
  OWNED char *safe = printable(text);
  for (const char *at = safe; *at; at++) {
    bool starts_link = starts_with(at, "://");
    if (strchr("\\`*_[]<>|&~$@#!", *at) || starts_link)
      fputc('\\', out);
    fputc(*at, out);
  }
  fputs(after, out);
}

static void write_row(const struct table *table, char *const *cells, FILE *out) {
  fputc('|', out);
  for (size_t at = 0; at < table->column_count; at++) {
    if (table->columns[at].title) {
      fputc(' ', out);
      markdown_write(out, cells ? cells[at] : table->columns[at].title, " |");
    }
  }
  fputc('\n', out);
}

void table_finish_as_markdown(struct table *table, FILE *out, const char *title) {
  enum { MOST_UNFOLDED = 5, MOST_ROWS = 50 };
  size_t rows = table->cells.count / table->column_count;
  bool is_folded = title && rows > MOST_UNFOLDED;
  size_t shown = is_folded ? MIN(rows, MOST_ROWS) : rows;
  if (is_folded)
    fprintf(out, "\n<details><summary>%s (%s rows)</summary>\n", title, as_count(rows).text);
  if (rows) {
    fputc('\n', out);
    write_row(table, NULL, out);
    for (size_t at = 0; at < table->column_count; at++)
      if (table->columns[at].title)
        fputs(table->columns[at].kind == COLUMN_NUMBER ? "|--:" : "|---", out);
    fputs("|\n", out);
  }
  for (size_t at = 0; at < shown; at++)
    write_row(table, &table->cells.items[at * table->column_count], out);
  if (shown < rows)
    fprintf(out, "\nThe text and the JSON have %s more.\n", as_count(rows - shown).text);
  if (is_folded)
    fputs("\n</details>\n", out);
  strings_free(&table->cells);
}
