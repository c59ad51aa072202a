#include "options/settings.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/macros.h"
#include "base/os/paths.h"
#include "base/spelling.h"
#include "options/escaped.h"
#include "options/home.h"
#include "options/lists.h"
#include "options/local_settings.h"
#include "options/typed_text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 20, NEAR_MISS_EDITS = 2 };

void settings_complain(struct settings *settings, const char *format, ...) {
  if (*settings->error)
    return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(settings->error, sizeof settings->error, format, arguments);
  va_end(arguments);
}

static bool names_list_file(enum option_id id, const char *text) {
  return option_specs[id].type == TYPE_PATTERNS && *text == '@';
}

/* What the user meant, as a new string: a path has no ~. */
static char *spelled_out(enum option_id id, const char *text) {
  if (option_specs[id].type == TYPE_OUTPUT_NAME)
    return home_expand_output_name(text);
  if (id == OPTION_CUPTI)
    return home_expand(text);
  if (!names_list_file(id, text))
    return strdup(text);
  char *path = home_expand(text + 1);
  char *whole = NULL;
  if (path && asprintf(&whole, "@%s", path) < 0)
    whole = NULL;
  free(path);
  return whole;
}

/* Takes over a list of paths. NULL without memory. */
static char *with_home_directories(char *list) {
  char *result = strdup("");
  char item[LONGEST_ITEM];
  for (const char *rest = list; result && list_next(&rest, item);) {
    char *path = home_expand(item);
    char *start = result;
    if (!path || asprintf(&result, "%s%s%s", start, *start ? "," : "", path) < 0)
      result = NULL;
    free(path);
    free(start);
  }
  free(list);
  return result;
}

/* Takes over `text`. */
static void store(struct settings *settings, enum option_id id, char *text, uint64_t number) {
  uint64_t bit = UINT64_C(1) << id;
  /* `gputap env` repeats the file's values in variables, and they are the file's all the same. */
  char *old = settings->values[id].text;
  if (settings->reading == FROM_LOCAL_FILE)
    settings->local.used |= bit;
  else if (!old || strcmp(old, text) != 0)
    settings->local.used &= ~bit;
  settings->values[id].text = text;
  free(old);
  settings->values[id].number = number;
  if (settings->reading == FROM_SYSTEM_FILE) {
    settings->values[id].by_system = true;
    settings->values[id].system_number = number;
  }
}

/* The value that `text` stands for, as a new string; NULL if it is wrong or not allowed. */
static char *accepted(struct settings *settings, enum option_id id, const char *text,
                      const char *place, uint64_t *number) {
  char problem[OPTION_PROBLEM_SIZE];
  if (!option_parse(id, text, number, problem)) {
    settings_complain(settings, "%s: %s", place, problem);
    return NULL;
  }
  if (option_refusal(id, *number)) {
    settings_complain(settings, "%s: %s", place, option_refusal(id, *number));
    return NULL;
  }
  if (settings->reading == FROM_LOCAL_FILE && !local_settings_allow(settings, id, text, *number)) {
    settings->local.ignored |= UINT64_C(1) << id;
    return NULL;
  }
  const char *unreadable = strerror(ENOMEM);
  char *value = names_list_file(id, text) ? list_read(text + 1, &unreadable) : strdup(text);
  if (!value)
    settings_complain(settings, "%s: %s: %s", place, text + (*text == '@'), unreadable);
  else if (id == OPTION_CALLS || id == OPTION_EXCLUDE_CALLS || id == OPTION_COUNTERS)
    list_split_at_spaces(value);
  else if (id == OPTION_KERNELS || id == OPTION_EXCLUDE_KERNELS)
    list_split_plain_names(value);
  else if (id == OPTION_SYSTEM_PROGRAMS)
    return with_home_directories(value);
  return value;
}

static bool change(struct settings *settings, enum option_id id, const char *typed,
                   const char *place, bool adds) {
  uint64_t number = 0;
  char *text = spelled_out(id, typed);
  char *value = text ? accepted(settings, id, text, place, &number) : NULL;
  bool lacks_memory = !text;
  free(text);
  if (value && adds) {
    char *both = NULL;
    lacks_memory = asprintf(&both, "%s,%s", settings->values[id].text, value) < 0;
    free(value);
    value = lacks_memory ? NULL : both;
    number |= settings->values[id].number;
  }
  if (lacks_memory)
    settings_complain(settings, "%s: %s", place, strerror(ENOMEM));
  if (value)
    store(settings, id, value, number);
  return value;
}

bool settings_set(struct settings *settings, enum option_id id, const char *text,
                  const char *place) {
  return change(settings, id, text, place, false);
}

bool settings_add(struct settings *settings, enum option_id id, const char *text,
                  const char *place) {
  return change(settings, id, text, place, true);
}

static void load_file(struct settings *settings, const char *path, enum settings_source source) {
  settings->reading = source;
  const char *problem = NULL;
  char *text = typed_read(path, LARGEST_FILE, &problem);
  if (text)
    settings_parse(settings, text, strlen(text), path);
  else if (source == FROM_USER || os_exists(path))
    settings_complain(settings, "%s: %s", path, problem);
  free(text);
  settings->reading = FROM_USER;
}

/* Other GPUTAP_* names are left to users' own scripts, unless they look like a slip. */
static void check_spelling(struct settings *settings, const char *assignment) {
  char name[64];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(assignment, "="), assignment);
  struct suggestion suggestion = {.typed = name};
  suggestion_consider(&suggestion, CONFIG_VARIABLE);
  for (enum option_id id = 0; id < OPTION_COUNT; id++)
    suggestion_consider(&suggestion, option_specs[id].variable);
  size_t tolerated = strlen(name) > strlen("GPUTAP_1234") ? NEAR_MISS_EDITS : 1;
  if (strcmp(name, suggestion.nearest) != 0 && suggestion.distance <= tolerated)
    settings_complain(settings, "unknown variable %s; the nearest is %s", name, suggestion.nearest);
}

void settings_load_variables(struct settings *settings) {
  for (enum option_id id = 0; id < OPTION_COUNT; id++) {
    char *unescaped = escaped_variable(option_specs[id].variable);
    const char *text = variable_or(option_specs[id].variable, unescaped);
    char *bare = text ? typed_argument(text, '"') : NULL;
    if (text)
      settings_set(settings, id, bare ? bare : text, option_specs[id].variable);
    free(bare);
    free(unescaped);
  }
  for (char *const *assignment = os_variables(); *assignment; assignment++)
    if (starts_with(*assignment, "GPUTAP_"))
      check_spelling(settings, *assignment);
}

void settings_load_system(struct settings *settings, const char *path) {
  load_file(settings, path, FROM_SYSTEM_FILE);
}

void settings_load_files(struct settings *settings, const char *config) {
  *settings = (struct settings){0};
  if (!config)
    config = os_variable(CONFIG_VARIABLE);
  settings_load_system(settings, SYSTEM_CONFIG);
  if (config && *config) {
    char *bare = typed_argument(config, '"');
    char *path = bare ? home_expand(bare) : NULL;
    load_file(settings, path ? path : config, FROM_USER);
    free(bare);
    free(path);
  } else if (local_settings_find(settings)) {
    load_file(settings, LOCAL_CONFIG, FROM_LOCAL_FILE);
  }
}

void settings_load(struct settings *settings, const char *config) {
  settings_load_files(settings, config);
  settings_load_variables(settings);
}

void settings_load_selected(struct settings *settings) {
  *settings = (struct settings){0};
  settings_set(settings, OPTION_MAX_TOTAL_SIZE, DEFAULT_SYSTEM_TOTAL_SIZE, "");
  settings_load_system(settings, SYSTEM_CONFIG);
  const char *output = settings->values[OPTION_SYSTEM_OUTPUT].text;
  settings_set(settings, OPTION_OUTPUT, output ? output : DEFAULT_SYSTEM_OUTPUT, SYSTEM_CONFIG);
  settings_load_variables(settings);
}

bool settings_want_api(const struct settings *settings, enum backend api) {
  return !settings->values[OPTION_APIS].text || settings->values[OPTION_APIS].number >> api & 1;
}

void settings_free(struct settings *settings) {
  for (enum option_id id = 0; id < KEY_COUNT; id++)
    free(settings->values[id].text);
  free(settings->local.path);
  *settings = (struct settings){0};
}
