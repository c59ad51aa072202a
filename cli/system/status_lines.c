#include "cli/system/status_lines.h"

#include "options/settings.h"

#include <stdarg.h>

enum { LABEL_WIDTH = 11 };

void print_line(enum style style, const char *label, const char *format, ...) {
  struct terminal terminal = terminal_for(stdout);
  va_list arguments;
  va_start(arguments, format);
  OWNED char *text = format_list(format, arguments);
  va_end(arguments);
  OWNED char *padded = format_text("%-*s", LABEL_WIDTH, label);
  terminal_write(&terminal, style, padded);
  terminal_paragraph(&terminal, LABEL_WIDTH, text);
}

bool print_part(bool is_there, bool is_current, const char *name, const char *purpose) {
  const char *state = is_there ? "outdated" : "missing";
  print_line(is_current ? STYLE_GOOD : STYLE_BAD, is_current ? "ok" : state, "%s, for %s", name,
             purpose);
  return is_current;
}

bool print_selection(const char *root) {
  struct settings settings = {0};
  OWNED char *path = format_text("%s%s", root, SYSTEM_CONFIG);
  settings_load_system(&settings, path);
  const char *programs = settings.values[OPTION_SYSTEM_PROGRAMS].text;
  const char *users = settings.values[OPTION_SYSTEM_USERS].text;
  const char *output = settings.values[OPTION_SYSTEM_OUTPUT].text;
  const char *limit = settings.values[OPTION_MAX_TOTAL_SIZE].text;
  bool valid = !*settings.error;
  if (!valid)
    print_line(STYLE_BAD, "error", "%s", settings.error);
  print_line(STYLE_BOLD, "records", "programs that have GPUTAP_OUTPUT set");
  if (programs)
    print_line(STYLE_BOLD, "records", "programs named %s", programs);
  if (users)
    print_line(STYLE_BOLD, "records", "programs of the users %s", users);
  if (programs || users)
    print_line(STYLE_BOLD, "results", "%s, up to %s", output ? output : DEFAULT_SYSTEM_OUTPUT,
               limit ? limit : DEFAULT_SYSTEM_TOTAL_SIZE);
  settings_free(&settings);
  return valid;
}
