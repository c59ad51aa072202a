/* One launch's row of an .occupancy file, as a page. */
#include "base/files.h"
#include "rcprof/files/files.h"
#include "rcprof/files/pages.h"
#include "rcprof/files/words.h"

#include <inttypes.h>

static void add_figure(struct rcprof_page *page, size_t column, const char *value) {
  OWNED char *plain = without_entities(value);
  page_row(page);
  page_cell(page, "%s", occupancy_columns[column].title);
  page_cell(page, "%s", strcmp(plain, "-1") == 0 ? "unknown" : plain);
}

static char *add_keyed_figures(struct rcprof_page *page, const struct strings *lines) {
  bool found = false;
  for (size_t column = 0; column < OCCUPANCY_COLUMNS; column++) {
    OWNED char *start = format_text("%s=", occupancy_columns[column].key);
    FOR_EACH (line, *lines) {
      if (starts_with(*line, start)) {
        add_figure(page, column, *line + strlen(start));
        found = true;
      }
    }
  }
  return found ? NULL : format_text("it is neither an .occupancy file nor KEY=VALUE lines");
}

static char *add_row_figures(struct rcprof_page *page, const struct strings *lines, uint64_t row) {
  size_t rows = lines->count - 1;
  if (row >= rows)
    return format_text("it has %zu %s; choose one with --occupancyindex, from 0", rows,
                       plural(rows, "row", "rows"));
  const char separator[] = {lines->items[0][strlen(occupancy_columns[0].title)], '\0'};
  OWNED char *cells = must(strdup(lines->items[row + 1]));
  char *rest = cells;
  size_t column = 0;
  for (; rest && column < OCCUPANCY_COLUMNS; column++)
    add_figure(page, column, strsep(&rest, separator));
  return column == OCCUPANCY_COLUMNS ? NULL : format_text("row %" PRIu64 " is cut short", row);
}

char *add_occupancy_page(struct rcprof_pages *pages, const struct strings *lines, uint64_t row) {
  struct rcprof_page *page = page_open(pages, "", "KernelOccupancy", "Variable|Value");
  bool is_table = lines->count && starts_with(lines->items[0], occupancy_columns[0].title);
  char *problem = is_table ? add_row_figures(page, lines, row) : add_keyed_figures(page, lines);
  page_close(page);
  return problem;
}
