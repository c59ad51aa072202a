#include "options/settings.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/macros.h"
#include "base/os/paths.h"
#include "base/spelling.h"
#include "options/escaped.h"
#include "options/lists.h"
#include "options/local_settings.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 20, NEAR_MISS_EDITS = 2, MISSPELT_KEY_EDITS = 3 };

PRINTF_LIKE(2) static void complain(struct settings *settings, const char *format, ...) {
  if (*settings->error)
    return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(settings->error, sizeof settings->error, format, arguments);
  va_end(arguments);
}

void settings_set(struct settings *settings, enum option_id id, const char *text,
                  const char *place) {
  char problem[OPTION_PROBLEM_SIZE];
  uint64_t number = 0;
  if (!option_parse(id, text, &number, problem)) {
    complain(settings, "%s: %s", place, problem);
    return;
  }
  uint64_t bit = UINT64_C(1) << id;
  bool is_local = settings->reading == FROM_LOCAL_FILE;
  if (is_local && !local_settings_allow(settings, id, text, number)) {
    settings->local.ignored |= bit;
    return;
  }
  const char *unreadable = NULL;
  bool names_file = option_specs[id].type == TYPE_PATTERNS && *text == '@';
  char *listed = names_file ? list_read(text + 1, &unreadable) : NULL;
  if (names_file && !listed) {
    complain(settings, "%s: %s: %s", place, text + 1, unreadable);
    return;
  }
  /* `gputap env` repeats the file's values in variables, and they are the file's all the same. */
  char *old = settings->values[id].text;
  if (is_local)
    settings->local.used |= bit;
  else if (!old || strcmp(old, listed ? listed : text) != 0)
    settings->local.used &= ~bit;
  settings->values[id].text = listed ? listed : strdup(text);
  free(old);
  settings->values[id].number = number;
  if (settings->reading == FROM_SYSTEM_FILE) {
    settings->values[id].by_system = true;
    settings->values[id].system_number = number;
  }
}

static char *trim(char *text) {
  text += strspn(text, " \t");
  char *end = text + strlen(text);
  while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
    end--;
  *end = '\0';
  return text;
}

/* Drops the quotes round a value and the comment after it. NULL if a quote is left open. */
static char *bare_value(char *value) {
  if (*value == '"' || *value == '\'') {
    char *close = strchr(value + 1, *value);
    const char *rest = close ? trim(close + 1) : NULL;
    if (!rest || (*rest && *rest != '#'))
      return NULL;
    *close = '\0';
    return value + 1;
  }
  for (char *hash = value; (hash = strchr(hash, '#')); hash++) {
    if (hash == value || hash[-1] == ' ' || hash[-1] == '\t') {
      *hash = '\0';
      break;
    }
  }
  return trim(value);
}

/* Text copied from a web page has no-break spaces. Inside quotes they stay. */
static char *with_plain_spaces(char *line) {
  for (char *at = line; (at = strstr(at, "\xc2\xa0")) && at < line + strcspn(line, "\"'");) {
    memmove(at, at + 1, strlen(at));
    *at = ' ';
  }
  return line;
}

/* The file may be some other one, with secrets in it, so errors quote no text that is not ours. */
static void parse_line(struct settings *settings, char *line, const char *place) {
  line = trim(with_plain_spaces(line));
  if (!*line || *line == '#' || *line == ';')
    return;
  char *equals = strchr(line, '=');
  if (!equals) {
    complain(settings, "%s: expected 'key = value'", place);
    return;
  }
  *equals = '\0';
  struct suggestion key = {.typed = trim(line)};
  enum option_id id = 0;
  for (; id < KEY_COUNT; id++) {
    suggestion_consider(&key, option_specs[id].name);
    if (!key.distance)
      break;
  }
  const char *value = bare_value(trim(equals + 1));
  if (id == KEY_COUNT && key.distance > MISSPELT_KEY_EDITS)
    complain(settings, "%s: unknown key; the nearest is '%s'", place, key.nearest);
  else if (id == KEY_COUNT)
    complain(settings, "%s: unknown key '%.64s'; the nearest is '%s'", place, key.typed,
             key.nearest);
  else if (id >= OPTION_COUNT && settings->reading != FROM_SYSTEM_FILE)
    complain(settings, "%s: '%s' counts only in " SYSTEM_CONFIG, place, key.nearest);
  else if (!value)
    complain(settings, "%s: quotes must enclose the whole value of '%s'", place, key.nearest);
  else
    settings_set(settings, id, value, place);
}

void settings_parse(struct settings *settings, char *text, size_t length, const char *path) {
  if (strlen(text) != length) {
    complain(settings, "%s: holds zero bytes, as UTF-16 does; save it as UTF-8", path);
    return;
  }
  text += skip_byte_order_mark(text) - text;
  for (unsigned number = 1; *text; number++) {
    char *line = text;
    char *end = line + strcspn(line, "\r\n");
    text = end + (starts_with(end, "\r\n") ? 2 : *end != '\0');
    *end = '\0';
    char place[512];
    snprintf(place, sizeof place, "%.480s:%u", path, number);
    parse_line(settings, line, place);
  }
}

static void load_file(struct settings *settings, const char *path, enum settings_source source) {
  settings->reading = source;
  size_t length = 0;
  char *text = read_file(path, LARGEST_FILE + 1, &length);
  if (text && length > LARGEST_FILE)
    complain(settings, "%s: a settings file may hold at most 1 MiB", path);
  else if (text)
    settings_parse(settings, text, length, path);
  else if (source == FROM_USER || os_exists(path))
    complain(settings, "%s: %s", path, strerror(errno));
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
    complain(settings, "unknown variable %s; the nearest is %s", name, suggestion.nearest);
}

void settings_load_variables(struct settings *settings) {
  for (enum option_id id = 0; id < OPTION_COUNT; id++) {
    char *unescaped = escaped_variable(option_specs[id].variable);
    const char *text = variable_or(option_specs[id].variable, unescaped);
    if (text)
      settings_set(settings, id, text, option_specs[id].variable);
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
  if (config && *config)
    load_file(settings, config, FROM_USER);
  else if (local_settings_find(settings))
    load_file(settings, LOCAL_CONFIG, FROM_LOCAL_FILE);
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
