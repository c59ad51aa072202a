#include "analysis/occupancy/device_limits.h"

#include "base/files.h"
#include "base/installation.h"
#include "options/typed_text.h"
#include "support/text.h"

#include <string.h>

#define TABLE_NAME "devices.csv"

enum { LARGEST_TABLE = 1 << 20 };

/* An architecture that has been asked about. */
struct limits_answer {
  char *architecture;
  struct device_limits limits;
  char *problem;
};

static ARRAY(struct limits_answer *) answers;

/* Returns the problem, or NULL. */
static char *look_up(const char *architecture, struct device_limits *limits) {
  const char *unread = "gputap cannot tell where it is installed";
  OWNED char *path = installed_data_path(TABLE_NAME);
  OWNED char *table = path ? typed_read(path, LARGEST_TABLE, &unread) : NULL;
  if (!table)
    return format_text("%s cannot be read: %s", path ? path : TABLE_NAME, unread);
  return device_table_find(table, path, architecture, limits);
}

static const struct limits_answer *answer_for(const char *architecture) {
  FOR_EACH (known, answers)
    if (strcmp((*known)->architecture, architecture) == 0)
      return *known;
  /* AMD's names can go on with features, as in gfx906:xnack-. */
  OWNED char *plain = must(strndup(architecture, strcspn(architecture, ":")));
  struct limits_answer *answer = NEW(struct limits_answer);
  answer->architecture = must(strdup(architecture));
  answer->problem = look_up(plain, &answer->limits);
  APPEND(answers, answer);
  return answer;
}

const struct device_limits *device_limits_of(const char *architecture, const char **problem) {
  const struct limits_answer *answer = answer_for(architecture);
  *problem = answer->problem;
  return answer->problem ? NULL : &answer->limits;
}

const char *device_limits_name(const char *architecture, uint64_t compute_units) {
#define VARIANT(shared_name, most_units, own_name)                                                 \
  if (architecture && starts_with(architecture, shared_name) && compute_units <= (most_units))     \
    return own_name;
#include "config/chips.def"
  return architecture;
}
