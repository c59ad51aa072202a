/* The syntax of a settings file. The file may be some other one, with secrets in it, so errors
 * quote no text that is not ours. */
#include "base/files.h"
#include "base/os/paths.h"
#include "base/spelling.h"
#include "options/lists.h"
#include "options/settings.h"
#include "options/typed_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MISSPELT_KEY_EDITS = 3 };

struct settings_file {
  struct settings *settings;
  unsigned line;
  char place[512];
  /* Where each key first took effect, and with what value. */
  struct {
    unsigned line;
    const char *value;
  } first[KEY_COUNT];
};

/* Text copied from a web page has no-break spaces. Inside quotes they stay. */
static char *with_plain_spaces(char *line) {
  char *out = line;
  char *at = line;
  while (*at && !typed_quote(at)) {
    size_t blank = typed_blank(at);
    *out++ = (char)(blank > 1 ? ' ' : *at);
    at += MAX(blank, 1);
  }
  memmove(out, at, strlen(at) + 1);
  return line;
}

/* KEY_COUNT after an error. */
static enum option_id find_key(struct settings_file *file, const char *typed) {
  struct suggestion key = {.typed = typed};
  enum option_id id = 0;
  for (; id < KEY_COUNT; id++) {
    suggestion_consider(&key, option_specs[id].name);
    if (!key.distance)
      break;
  }
  if (id == KEY_COUNT && key.distance > MISSPELT_KEY_EDITS)
    settings_complain(file->settings, "%s: unknown key; the nearest is '%s'", file->place,
                      key.nearest);
  else if (id == KEY_COUNT)
    settings_complain(file->settings, "%s: unknown key '%.64s'; the nearest is '%s'", file->place,
                      typed, key.nearest);
  else if (id >= OPTION_COUNT && file->settings->reading != FROM_SYSTEM_FILE)
    settings_complain(file->settings, "%s: '%s' counts only in %s", file->place, key.nearest,
                      SYSTEM_CONFIG);
  else
    return id;
  return KEY_COUNT;
}

/* As TOML and JSON write a list. A pattern may start with a bracket too, but not with a quote. */
static char *without_brackets(char *value) {
  char *close = strrchr(value, ']');
  if (*value != '[' || !typed_quote(typed_skip_blanks(value + 1)) || !close)
    return value;
  *close = ' ';
  return value + 1;
}

static void take_list(struct settings_file *file, enum option_id id, char *value) {
  const char *problem = NULL;
  char *list = list_from_lines(without_brackets(value), &problem);
  if (!list) {
    settings_complain(file->settings, "%s: %s", file->place, problem);
    return;
  }
  /* Here, unlike in a list's own file, @ names a file. */
  const char *text = list + starts_with(list, ",@");
  if (file->first[id].line)
    settings_add(file->settings, id, text, file->place);
  else if (settings_set(file->settings, id, text, file->place))
    file->first[id].line = file->line;
  free(list);
}

static bool is_same_value(enum option_id id, const char *first, const char *second) {
  char problem[OPTION_PROBLEM_SIZE];
  uint64_t numbers[2];
  if (option_specs[id].type == TYPE_TEXT || option_specs[id].type == TYPE_OUTPUT_NAME)
    return strcmp(first, second) == 0;
  return option_parse(id, first, &numbers[0], problem) &&
         option_parse(id, second, &numbers[1], problem) && numbers[0] == numbers[1];
}

/* No shell reads the file, so $SCRATCH/prof would make a directory named $SCRATCH. */
static bool names_a_variable(const char *path) {
  bool is_home = starts_with(path, "$HOME/") || starts_with(path, "${HOME}/") ||
                 strcmp(path, "$HOME") == 0 || strcmp(path, "${HOME}") == 0;
  const char *sign = strchr(path + is_home, '$');
  return sign && sign[1] && sign[1] != '/';
}

static void take_value(struct settings_file *file, enum option_id id, char *typed) {
  const char *key = option_specs[id].name;
  bool is_literal = *typed == '\'';
  const char *value = typed_value(typed, "#;");
  if (!value) {
    settings_complain(file->settings, "%s: quotes must enclose the whole value of '%s'",
                      file->place, key);
  } else if (!os_can_spell(value)) {
    settings_complain(file->settings,
                      "%s: the value of '%s' is in another encoding; save the file as UTF-8",
                      file->place, key);
  } else if (option_specs[id].type == TYPE_OUTPUT_NAME && !is_literal && names_a_variable(value)) {
    settings_complain(file->settings,
                      "%s: '%s' takes a variable as %%q{NAME}, not as $NAME; for the sign itself, "
                      "put the value in single quotes",
                      file->place, key);
  } else if (file->first[id].line && !is_same_value(id, file->first[id].value, value)) {
    settings_complain(file->settings, "%s: '%s' has another value on line %u; keep one of the two",
                      file->place, key, file->first[id].line);
  } else if (!file->first[id].line && settings_set(file->settings, id, value, file->place)) {
    file->first[id].line = file->line;
    file->first[id].value = value;
  }
}

static void parse_line(struct settings_file *file, char *line) {
  if (!*line || *line == '#' || *line == ';' || starts_with(line, "//"))
    return;
  char *equals = strchr(with_plain_spaces(line), '=');
  if (!equals) {
    settings_complain(file->settings, "%s: expected 'key = value'", file->place);
    return;
  }
  *equals = '\0';
  enum option_id id = find_key(file, typed_trim(line));
  char *value = typed_trim(equals + 1);
  if (id == KEY_COUNT)
    return;
  if (*value == '#')
    *value = '\0';
  if (option_is_list(id))
    take_list(file, id, value);
  else
    take_value(file, id, value);
}

void settings_parse(struct settings *settings, char *text, size_t length, const char *path) {
  struct settings_file file = {.settings = settings};
  if (strlen(text) != length) {
    settings_complain(settings, "%s: " ZERO_BYTES_PROBLEM, path);
    return;
  }
  for (char *line; (line = typed_next_line(&text));) {
    snprintf(file.place, sizeof file.place, "%.480s:%u", path, ++file.line);
    parse_line(&file, line);
  }
}
