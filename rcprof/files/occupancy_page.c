/* One launch's row of an .occupancy file, as a page. */
#include "base/files.h"
#include "options/typed_text.h"
#include "rcprof/files/files.h"
#include "rcprof/files/pages.h"
#include "rcprof/files/words.h"
#include "support/sheet.h"

#include <inttypes.h>

/* Older releases of rcprof wrote none of the columns after the occupancy. */
enum { THREAD_COLUMN, KERNEL_COLUMN, DEVICE_COLUMN, PERCENTAGE_COLUMN = 23 };

struct occupancy_table {
  char separator; /* of the rows, which need not be that of the titles */
  struct strings titles;
  ARRAY(const char *) rows;
};

static void add_figure(struct rcprof_page *page, size_t column, const char *value) {
  OWNED char *plain = without_entities(value);
  bool is_name = column == KERNEL_COLUMN || column == DEVICE_COLUMN;
  page_row(page);
  page_cell(page, "%s", occupancy_columns[column].title);
  page_cell(page, "%s", !*plain || (*plain == '-' && !is_name) ? "unknown" : plain);
}

/* Returns the problem, or NULL. */
static char *take_keyed_figure(const char *values[OCCUPANCY_COLUMNS], char *line) {
  char *equals = strchr(line, '=');
  if (!equals || sheet_is_blank(line))
    return NULL;
  *equals = '\0';
  for (size_t column = 0; column < OCCUPANCY_COLUMNS; column++) {
    const char *key = occupancy_columns[column].key;
    if (!sheet_same_title(line, key))
      continue;
    const char *value = typed_value(equals + 1, "#");
    if (!value)
      return format_text("quotes must enclose the whole value of %s", key);
    if (values[column] && strcmp(values[column], value) != 0)
      return format_text("it has two values for %s", key);
    values[column] = value;
  }
  return NULL;
}

static char *add_keyed_figures(struct rcprof_page *page, const struct strings *lines) {
  const char *values[OCCUPANCY_COLUMNS] = {0};
  FOR_EACH (line, *lines) {
    char *problem = take_keyed_figure(values, *line);
    if (problem)
      return problem;
  }
  bool found = false;
  for (size_t column = 0; column < OCCUPANCY_COLUMNS; column++) {
    if (values[column])
      add_figure(page, column, values[column]);
    found |= values[column] != NULL;
  }
  return found ? NULL : format_text("it is neither an .occupancy file nor KEY=VALUE lines");
}

/* Keeps them if they are titles. -s allows any mark between them, so that is looked for too. */
static void try_as_titles(struct occupancy_table *table, const char *line) {
  const char *first = occupancy_columns[THREAD_COLUMN].title;
  char mark = (char)(table->separator ? table->separator : ',');
  if (starts_with(line, first) && !strchr(" ", line[strlen(first)]))
    mark = line[strlen(first)];
  char separator = sheet_split(line, mark, OCCUPANCY_COLUMNS, &table->titles);
  if (sheet_column(&table->titles, occupancy_columns[KERNEL_COLUMN].title) == NO_COLUMN)
    strings_free(&table->titles);
  else if (!table->separator)
    table->separator = separator;
}

static void find_table(struct occupancy_table *table, const struct strings *lines) {
  static const char header[] = "ListSeparator=";
  const char *titles = NULL;
  FOR_EACH (line, *lines) {
    const char *declared = strstr(*line, header);
    if (sheet_is_blank(*line)) {
      if (declared && !titles)
        table->separator = declared[strlen(header)];
    } else if (!titles) {
      try_as_titles(table, *line);
      titles = table->titles.count ? *line : NULL;
    } else if (strcmp(*line, titles) != 0) {
      APPEND(table->rows, *line);
    }
  }
}

static size_t filled_width(const struct strings *cells) {
  size_t width = cells->count;
  while (width && !*cells->items[width - 1])
    width--;
  return width;
}

static char *add_cells(struct rcprof_page *page, const struct occupancy_table *table,
                       const struct strings *cells, uint64_t row) {
  if (cells->count < filled_width(&table->titles))
    return format_text("row %" PRIu64 " is cut short", row);
  if (filled_width(cells) > filled_width(&table->titles))
    return format_text("row %" PRIu64 " has more cells than there are titles", row);
  for (size_t column = 0; column < OCCUPANCY_COLUMNS; column++) {
    const char *title = occupancy_columns[column].title;
    size_t place = sheet_column(&table->titles, title);
    if (place == REPEATED_COLUMN || (place == NO_COLUMN && column == PERCENTAGE_COLUMN))
      return format_text("it needs one column named %s", title);
    add_figure(page, column, place == NO_COLUMN ? "" : cells->items[place]);
  }
  return NULL;
}

static char *add_row_figures(struct rcprof_page *page, const struct occupancy_table *table,
                             uint64_t row) {
  size_t rows = table->rows.count;
  if (row >= rows)
    return format_text("it has %zu %s; choose one with --occupancyindex, from 0", rows,
                       plural(rows, "row", "rows"));
  struct strings cells = {0};
  const char *line = table->rows.items[row];
  /* An entity in a name ends with a semicolon, which rcprof does not tell from a separator. */
  if (sheet_split(line, table->separator, table->titles.count, &cells) == ';') {
    OWNED char *plain = without_entities(line);
    strings_free(&cells);
    sheet_split(plain, ';', table->titles.count, &cells);
  }
  char *problem = add_cells(page, table, &cells, row);
  strings_free(&cells);
  return problem;
}

char *add_occupancy_page(struct rcprof_pages *pages, char *text, uint64_t row) {
  struct rcprof_page *page = page_open(pages, "", "KernelOccupancy", "Variable|Value");
  struct strings lines = {0};
  for (char *line; (line = typed_cut_line(&text));)
    if (*typed_skip_blanks(line))
      strings_add(&lines, line);
  struct occupancy_table table = {0};
  find_table(&table, &lines);
  char *problem =
      table.titles.count ? add_row_figures(page, &table, row) : add_keyed_figures(page, &lines);
  page_close(page);
  strings_free(&table.titles);
  free(table.rows.items);
  strings_free(&lines);
  return problem;
}
