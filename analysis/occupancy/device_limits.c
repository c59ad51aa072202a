#include "analysis/occupancy/device_limits.h"

#include "base/files.h"
#include "base/installation.h"
#include "support/text.h"

#include <errno.h>
#include <string.h>

#define TABLE_NAME "devices.csv"
#define BLANKS " \t\r"

enum { LARGEST_TABLE = 1 << 20, LARGEST_NUMBER = 1 << 20 };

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

/* An architecture that has been asked about. */
struct answer {
  char *architecture;
  struct device_limits limits;
  char *problem;
};

static ARRAY(struct answer *) answers;

static bool read_choices(char *cell, struct choices *choices) {
  char *rest = NULL;
  for (char *word = strtok_r(cell, BLANKS, &rest); word; word = strtok_r(NULL, BLANKS, &rest)) {
    char *end = NULL;
    uint64_t number = strtoull(word, &end, 10);
    if (*end || number > LARGEST_NUMBER || choices->count == MOST_CHOICES ||
        (choices->count && number <= choices->items[choices->count - 1]))
      return false;
    choices->items[choices->count++] = number;
  }
  return true;
}

static bool read_cell(char *cell, const struct limit_column *column, struct device_limits *limits) {
  struct choices found = {0};
  if (!cell || !read_choices(cell, &found) || (column->kind != LIST && found.count > 1))
    return false;
  memcpy((char *)limits + column->offset, column->kind == LIST ? (void *)&found : found.items,
         column->kind == LIST ? sizeof found : sizeof *found.items);
  return column->kind == OPTIONAL_NUMBER || (found.count && found.items[found.count - 1]);
}

/* Returns the name of what is wrong, or NULL. */
static const char *read_row(char *cells, struct device_limits *limits) {
  for (size_t at = 0; at < COUNT_OF(columns); at++)
    if (!read_cell(strsep(&cells, ","), &columns[at], limits))
      return columns[at].name;
  if (!limits->wave_sizes.items[0])
    return "wave_sizes";
  if (limits->scalars_per_simd && !limits->scalar_step)
    return "scalar_step";
  return cells ? "number of cells" : NULL;
}

static bool lists(char *names, const char *wanted) {
  char *rest = NULL;
  for (char *name = strtok_r(names, BLANKS, &rest); name; name = strtok_r(NULL, BLANKS, &rest))
    if (strcmp(name, wanted) == 0)
      return true;
  return false;
}

/* Returns the problem, or NULL. A bad row costs only its own architectures. */
static char *look_up(const char *architecture, struct device_limits *limits) {
  OWNED char *path = installed_data_path(TABLE_NAME);
  OWNED char *table = path ? read_file(path, LARGEST_TABLE, NULL) : NULL;
  if (!table)
    return format_text("%s cannot be read: %s", path ? path : TABLE_NAME, strerror(errno));
  char *rest = table;
  for (size_t number = 1; rest; number++) {
    char *line = strsep(&rest, "\n");
    if (*line == '#' || !lists(strsep(&line, ","), architecture))
      continue;
    const char *wrong = read_row(line, limits);
    return wrong ? format_text("line %zu of %s has a bad %s", number, path, wrong) : NULL;
  }
  OWNED char *shown = printable(architecture);
  return format_text("%s has no row in " TABLE_NAME, shown);
}

static const struct answer *answer_for(const char *architecture) {
  FOR_EACH (known, answers)
    if (strcmp((*known)->architecture, architecture) == 0)
      return *known;
  /* AMD's names can go on with features, as in gfx906:xnack-. */
  OWNED char *plain = must(strndup(architecture, strcspn(architecture, ":")));
  struct answer *answer = NEW(struct answer);
  answer->architecture = must(strdup(architecture));
  answer->problem = look_up(plain, &answer->limits);
  APPEND(answers, answer);
  return answer;
}

const struct device_limits *device_limits_of(const char *architecture, const char **problem) {
  const struct answer *answer = answer_for(architecture);
  *problem = answer->problem;
  return answer->problem ? NULL : &answer->limits;
}
