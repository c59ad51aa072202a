#include "analysis/occupancy/device_table.h"

#include "base/files.h"
#include "options/typed_text.h"
#include "support/sheet.h"
#include "support/text.h"

#include <string.h>

#define NAMES_TITLE "architectures"
#define DIGITS "0123456789"

enum { LARGEST_NUMBER = 1 << 20 };

static const struct limit_column {
  const char *name;
  size_t offset;
  enum { NUMBER, OPTIONAL_NUMBER, LIST } kind;
} columns[] = {
#define COLUMN(member, kind)                                                                       \
  { #member, offsetof(struct device_limits, member), kind }
    COLUMN(wave_sizes, LIST),
    COLUMN(simds, NUMBER),
    COLUMN(waves_per_simd, NUMBER),
    COLUMN(registers_per_simd, NUMBER),
    COLUMN(register_step, NUMBER),
    COLUMN(scalars_per_simd, OPTIONAL_NUMBER),
    COLUMN(scalar_step, OPTIONAL_NUMBER),
    COLUMN(groups, OPTIONAL_NUMBER),
    COLUMN(barriers, OPTIONAL_NUMBER),
    COLUMN(shared_kib, LIST),
    COLUMN(shared_step, NUMBER),
    COLUMN(shared_reserved, OPTIONAL_NUMBER),
    COLUMN(pairs, OPTIONAL_NUMBER),
};

/* Without a row of titles, the columns are in the order above, after the names. */
struct table_layout {
  char separator;
  size_t width;
  size_t names;
  size_t places[COUNT_OF(columns)];
};

/* Also reads 16,384 and 16.0, as a cell's format may show it. 16.000 could be either. */
static bool read_number(const char **text, bool may_have_spaces, uint64_t *number) {
  const char *at = *text;
  char *end = NULL;
  if (!strspn(at, DIGITS))
    return false;
  *number = strtoull(at, &end, 10);
  for (at = end; *at && *number <= LARGEST_NUMBER;) {
    size_t mark = strchr(",.'", *at) ? 1 : may_have_spaces ? typed_blank(at) : 0;
    size_t digits = mark ? strspn(at + mark, DIGITS) : 0;
    uint64_t part = digits ? strtoull(at + mark, NULL, 10) : 0;
    if (digits == 3 && part && may_have_spaces)
      *number = *number * 1000 + part;
    else if (!digits || digits > 2 || part || !strchr(",.", *at))
      break;
    at += mark + digits;
  }
  *text = at;
  return *number <= LARGEST_NUMBER && (!*at || typed_blank(at));
}

static bool read_choices(char *cell, bool is_list, struct choices *choices) {
  for (const char *at = cell; *at; at = typed_skip_blanks(cell + (at - cell))) {
    uint64_t number = 0;
    if (!read_number(&at, !is_list, &number) || choices->count == (is_list ? MOST_CHOICES : 1) ||
        (choices->count && number <= choices->items[choices->count - 1]))
      return false;
    choices->items[choices->count++] = number;
  }
  return true;
}

static bool read_cell(char *cell, const struct limit_column *column, struct device_limits *limits) {
  struct choices found = {0};
  if (cell && !read_choices(cell, column->kind == LIST, &found))
    return false;
  memcpy((char *)limits + column->offset, column->kind == LIST ? (void *)&found : found.items,
         column->kind == LIST ? sizeof found : sizeof *found.items);
  return column->kind == OPTIONAL_NUMBER || (found.count && found.items[found.count - 1]);
}

/* Some spreadsheets leave out the empty cells at the end of a row. */
static char *cell_at(const struct strings *cells, size_t place) {
  return place < cells->count ? cells->items[place] : NULL;
}

/* Returns the name of what is wrong, or NULL. */
static const char *read_row(const struct strings *cells, const struct table_layout *layout,
                            struct device_limits *limits) {
  for (size_t at = 0; at < COUNT_OF(columns); at++)
    if (!read_cell(cell_at(cells, layout->places[at]), &columns[at], limits))
      return columns[at].name;
  if (!limits->wave_sizes.items[0])
    return "wave_sizes";
  if (limits->scalars_per_simd && !limits->scalar_step)
    return "scalar_step";
  return cells->count > layout->width ? "number of cells" : NULL;
}

static bool lists(char *names, const char *wanted) {
  for (char *name = names; name && *(name = typed_skip_blanks(name));) {
    size_t length = 0;
    while (name[length] && !typed_blank(name + length) && !strchr(",;", name[length]))
      length++;
    if (length == strlen(wanted) && strncasecmp(name, wanted, length) == 0)
      return true;
    name += MAX(length, 1);
  }
  return false;
}

/* Returns the title that is missing or repeated, or NULL. */
static const char *read_titles(const struct strings *titles, struct table_layout *layout) {
  layout->width = titles->count;
  layout->names = sheet_column(titles, NAMES_TITLE);
  if (layout->names >= titles->count)
    return NAMES_TITLE;
  for (size_t at = 0; at < COUNT_OF(columns); at++)
    if ((layout->places[at] = sheet_column(titles, columns[at].name)) >= titles->count)
      return columns[at].name;
  return NULL;
}

static bool has_titles(const struct strings *cells) {
  size_t known = 0;
  for (size_t at = 0; at < COUNT_OF(columns); at++)
    known += sheet_column(cells, columns[at].name) != NO_COLUMN;
  return known > 1;
}

/* Sorting a sheet can put the titles anywhere. Returns the problem, or NULL. */
static char *find_layout(const struct strings *lines, const char *path,
                         struct table_layout *layout) {
  *layout = (struct table_layout){',', COUNT_OF(columns) + 1, 0, {0}};
  for (size_t at = 0; at < COUNT_OF(columns); at++)
    layout->places[at] = at + 1;
  for (size_t at = 0; at < lines->count; at++) {
    struct strings cells = {0};
    char separator = sheet_split(lines->items[at], ',', 0, &cells);
    bool found = has_titles(&cells);
    const char *wrong = found ? read_titles(&cells, layout) : NULL;
    strings_free(&cells);
    if (wrong)
      return format_text("line %zu of %s needs one column named %s", at + 1, path, wrong);
    if (found) {
      layout->separator = separator;
      break;
    }
  }
  return NULL;
}

static char *find_row(const struct strings *lines, const struct table_layout *layout,
                      const char *path, const char *architecture, struct device_limits *limits) {
  OWNED char *shown = printable(architecture);
  char *problem = NULL;
  size_t found = 0;
  for (size_t at = 0; at < lines->count && !problem; at++) {
    struct strings cells = {0};
    struct device_limits row = {0};
    sheet_split(lines->items[at], layout->separator, layout->width, &cells);
    char *names = cell_at(&cells, layout->names);
    if (names && *names != '#' && lists(names, architecture)) {
      const char *wrong = read_row(&cells, layout, &row);
      if (wrong)
        problem = format_text("line %zu of %s has a bad %s", at + 1, path, wrong);
      else if (found && memcmp(&row, limits, sizeof row) != 0)
        problem = format_text("lines %zu and %zu of %s both have %s; keep it in one", found, at + 1,
                              path, shown);
      *limits = row;
      found = at + 1;
    }
    strings_free(&cells);
  }
  return found ? problem : format_text("%s has no row in %s", shown, base_name(path));
}

/* A comment after a row was typed, and so is in no quotes. */
static const char *without_comment(char *line) {
  char *comment = strstr(line, " #");
  if (comment && !memchr(line, '"', (size_t)(comment - line)))
    *comment = '\0';
  return sheet_is_blank(line) ? "" : line;
}

char *device_table_find(char *table, const char *path, const char *architecture,
                        struct device_limits *limits) {
  struct strings lines = {0};
  for (char *line; (line = typed_cut_line(&table));)
    strings_add(&lines, without_comment(line));
  struct table_layout layout;
  char *problem = find_layout(&lines, path, &layout);
  if (!problem)
    problem = find_row(&lines, &layout, path, architecture, limits);
  strings_free(&lines);
  return problem;
}
