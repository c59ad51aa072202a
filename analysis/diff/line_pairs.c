/* The surest signs are tried first. The older text is often gone, because the file was edited. */
#include "analysis/diff/line_pairs.h"

#include <math.h>

enum line_sign {
  SIGN_PATH = 1 << 0, /* without it only the file's name, as two checkouts differ in the rest */
  SIGN_NUMBER = 1 << 1,
  SIGN_FUNCTION = 1 << 2,
  SIGN_TEXT = 1 << 3,
  SIGN_DEEDS = 1 << 4,     /* what it asks of the device */
  SIGN_COMMAND = 1 << 5,   /* and by name */
  SIGN_HOST_ONLY = 1 << 6, /* it asks nothing of the device */
};

struct alike_lines {
  struct alike_lines_key {
    const char *file;
    const char *function;
    const char *text;
    const char *command;
    uint64_t number;
    uint64_t deeds;
  } key;
  ARRAY(struct side_line *) lines[SIDES];
};

static unsigned deeds_of(const struct side_line *line) {
  return (line->command ? 1U : 0) | (line->waits ? 2U : 0) | (line->builds ? 4U : 0) |
         (line->allocates ? 8U : 0);
}

static const char *file_name_of(const struct side_line *line) {
  return line->key.file ? short_source_name(line->key.file) : line->key.place;
}

static void pair(struct side_line *before, struct side_line *after) {
  before->partner = after;
  after->partner = before;
}

/* Lines with equal signs are paired in their order, if both sides have as many. */
static void pair_alike(struct side_lines sides[SIDES], unsigned signs) {
  struct index names = {0};
  struct index groups = {0};
  for (enum side side = 0; side < SIDES; side++) {
    FOR_EACH (entry, sides[side].lines.entries) {
      struct side_line *line = *entry;
      if (line->partner || (signs & SIGN_TEXT && !line->text) ||
          (signs & SIGN_DEEDS && !deeds_of(line)) || (signs & SIGN_HOST_ONLY && deeds_of(line)) ||
          (!signs && line->key.file))
        continue;
      struct alike_lines_key key = {signs & SIGN_PATH ? line->key.file
                                                      : intern(&names, file_name_of(line)),
                                    signs & SIGN_FUNCTION ? line->function : NULL,
                                    signs & SIGN_TEXT ? line->text : NULL,
                                    signs & SIGN_COMMAND ? line->command : NULL,
                                    signs & SIGN_NUMBER ? line->number : 0,
                                    signs & SIGN_DEEDS ? deeds_of(line) : 0};
      struct alike_lines *group = index_entry(&groups, &key, sizeof key, sizeof *group);
      APPEND(group->lines[side], line);
    }
  }
  FOR_EACH (entry, groups.entries) {
    struct alike_lines *group = *entry;
    size_t count = group->lines[BEFORE].count;
    for (size_t at = 0; count == group->lines[AFTER].count && at < count; at++)
      pair(group->lines[BEFORE].items[at], group->lines[AFTER].items[at]);
    free(group->lines[BEFORE].items);
    free(group->lines[AFTER].items);
  }
  index_free(&groups);
  index_free(&names);
}

static int compare_places(const void *left, const void *right) {
  const struct side_line *a = *(void *const *)left;
  const struct side_line *b = *(void *const *)right;
  int by_name = strcmp(file_name_of(a), file_name_of(b));
  int by_path = strcmp(or_unknown(a->key.file), or_unknown(b->key.file));
  return by_name ? by_name : by_path ? by_path : COMPARE(a->number, b->number);
}

/* How far the nearest line in that direction has moved, of those in its file that have a partner.
 */
static bool find_shift(const struct side_lines *side, size_t at, int direction, int64_t *shift) {
  const struct side_line *line = side->lines.entries.items[at];
  while ((at += (size_t)direction) < side->lines.entries.count) {
    const struct side_line *near = side->lines.entries.items[at];
    if (near->key.file != line->key.file)
      break;
    if (near->partner && near->function == near->partner->function) {
      *shift = (int64_t)near->partner->number - near->number;
      return true;
    }
  }
  return false;
}

static bool may_be_the_same(const struct side_line *a, const struct side_line *b) {
  return !b->partner && a->function == b->function && a->command == b->command &&
         a->waits == b->waits && strcmp(file_name_of(a), file_name_of(b)) == 0;
}

static double host_ns_of(const struct side_lines *side, const struct side_line *line) {
  return line->sums[IN_RUN][AT_HOST] / (double)side->runs_with_lines;
}

/* A line has moved as far as the line above or the line below, or by something in between. Of
 * several that fit, the one with the nearest time is taken. */
static struct side_line *find_by_neighbours(const struct side_lines sides[SIDES], size_t at) {
  const struct side_line *line = sides[BEFORE].lines.entries.items[at];
  int64_t above = 0;
  int64_t below = 0;
  find_shift(&sides[BEFORE], at, -1, &above);
  if (!find_shift(&sides[BEFORE], at, 1, &below))
    below = above;
  double host_ns = host_ns_of(&sides[BEFORE], line);
  struct side_line *best = NULL;
  double least = INFINITY;
  FOR_EACH (entry, sides[AFTER].lines.entries) {
    struct side_line *other = *entry;
    int64_t shift = (int64_t)other->number - line->number;
    if (shift < MIN(above, below) || shift > MAX(above, below) || !may_be_the_same(line, other))
      continue;
    double distance = fabs(host_ns_of(&sides[AFTER], other) - host_ns);
    /* Where lines were added or removed on both sides of it, only its time speaks for it. */
    if (shift != above && shift != below && 2 * distance > host_ns)
      continue;
    if (distance < least) {
      best = other;
      least = distance;
    }
  }
  return best;
}

void pair_lines(struct side_lines sides[SIDES]) {
  static const unsigned rounds[] = {
      0, /* those without a source, by their function's name */
      SIGN_PATH | SIGN_NUMBER | SIGN_TEXT,
      SIGN_FUNCTION | SIGN_TEXT,
      SIGN_TEXT,
      SIGN_FUNCTION | SIGN_DEEDS | SIGN_COMMAND,
  };
  for (enum side side = 0; side < SIDES; side++)
    SORT(sides[side].lines.entries, compare_places);
  for (size_t at = 0; at < COUNT_OF(rounds); at++)
    pair_alike(sides, rounds[at]);
  for (size_t at = 0; at < sides[BEFORE].lines.entries.count; at++) {
    struct side_line *line = sides[BEFORE].lines.entries.items[at];
    struct side_line *found =
        line->partner || !line->key.file ? NULL : find_by_neighbours(sides, at);
    if (found)
      pair(line, found);
  }
  pair_alike(sides, SIGN_DEEDS | SIGN_COMMAND);
  pair_alike(sides, SIGN_FUNCTION | SIGN_NUMBER | SIGN_DEEDS);
  pair_alike(sides, SIGN_FUNCTION | SIGN_HOST_ONLY);
}
