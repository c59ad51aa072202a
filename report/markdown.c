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
  fputs("| ", out);
  for (size_t at = 0; at < table->column_count; at++)
    if (table->columns[at].title)
      markdown_write(out, cells ? cells[at] : table->columns[at].title,
                     at + 1 < table->column_count ? " | " : " |\n");
}

void table_finish_as_markdown(struct table *table, FILE *out) {
  if (table->cells.count) {
    fputc('\n', out);
    write_row(table, NULL, out);
    for (size_t at = 0; at < table->column_count; at++)
      if (table->columns[at].title)
        fputs(table->columns[at].kind == COLUMN_NUMBER ? "|--:" : "|---", out);
    fputs("|\n", out);
  }
  for (size_t at = 0; at < table->cells.count; at += table->column_count)
    write_row(table, &table->cells.items[at], out);
  strings_free(&table->cells);
}
