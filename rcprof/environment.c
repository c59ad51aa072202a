#include "rcprof/environment.h"

#include "base/files.h"
#include "options/typed_text.h"
#include "report/output/inputs.h"

#include <ctype.h>

static void set_variable(struct strings *variables, const char *text, size_t length) {
  size_t name_length = MIN(strcspn(text, "="), length);
  if (!name_length) {
    say("'%.*s' is ignored: it names no variable", (int)length, text);
    return;
  }
  char *assignment = format_text("%.*s%s", (int)length, text, name_length == length ? "=" : "");
  FOR_EACH (known, *variables) {
    if (strncmp(*known, assignment, name_length + 1) == 0) {
      free(*known);
      *known = assignment;
      return;
    }
  }
  APPEND(*variables, assignment);
}

static bool starts_assignment(const char *text) {
  const char *at = text;
  while (isalnum((unsigned char)*at) || *at == '_')
    at++;
  return at > text && *at == '=' && !isdigit((unsigned char)*text);
}

/* A=1,B=2 is two variables, and DEVICES=0,1 is one. */
static void set_variables(struct strings *variables, const char *list) {
  for (const char *at = list;; at++) {
    if (*at && (*at != ',' || !starts_assignment(at + 1)))
      continue;
    set_variable(variables, list, (size_t)(at - list));
    if (!*at)
      return;
    list = at + 1;
  }
}

/* The file may have been written for a shell, or for Windows. */
static char *without_keyword(char *line) {
  static const char *const keywords[] = {"export", "set"};
  for (size_t at = 0; at < COUNT_OF(keywords); at++) {
    size_t length = strlen(keywords[at]);
    if (strncasecmp(line, keywords[at], length) == 0 && typed_blank(line + length) &&
        *typed_skip_blanks(line + length) != '=')
      return typed_skip_blanks(line + length);
  }
  return line;
}

/* To a shell, `export A=1 B=2` sets two variables. */
static bool has_second_assignment(const char *value) {
  for (const char *at = value; *(at += strcspn(at, " \t;")); at++)
    if (starts_assignment(at + 1))
      return true;
  return false;
}

/* Returns the problem, or NULL. The line may hold a secret, so the problem does not quote it. */
static const char *parse_variable(char *line, struct strings *variables) {
  static const char *const misquoted =
      "quotes must enclose the whole value; to keep them, put the other kind round it";
  bool is_for_shell = starts_with(line, "export ");
  line = without_keyword(line);
  if (typed_quote(line) && !(line = typed_value(line, "#")))
    return misquoted;
  char *equals = line + strcspn(line, "=#");
  bool has_value = *equals == '=';
  *equals = '\0';
  const char *name = typed_trim(line);
  bool is_quoted = has_value && typed_quote(typed_skip_blanks(equals + 1));
  const char *value = has_value ? typed_value(equals + 1, "#") : "";
  if (!*name || strpbrk(name, " \t:,;\"'"))
    return "expected NAME=VALUE";
  if (!value)
    return misquoted;
  if (is_for_shell && !is_quoted && has_second_assignment(value))
    return "write one variable on each line, or put the value in quotes";
  OWNED char *assignment = format_text("%s=%s", name, value);
  set_variable(variables, assignment, strlen(assignment));
  return NULL;
}

size_t parse_variables(char *text, struct strings *variables, const char **problem) {
  char *line = NULL;
  for (size_t number = 1; (line = typed_next_line(&text)); number++) {
    bool is_comment = !*line || *line == '#' || *line == ';' || starts_with(line, "//");
    if (!is_comment && (*problem = parse_variable(line, variables)))
      return number;
  }
  return 0;
}

static void mention_unexpanded(const struct strings *variables, const char *path) {
  FOR_EACH (variable, *variables) {
    const char *value = strchr(*variable, '=') + 1;
    const char *sign = strchr(value, '$');
    if (starts_with(value, "~/") || (sign && (sign[1] == '{' || isupper((unsigned char)sign[1]))))
      say("%s: %.*s is passed on as it is written, since no shell expands its $ or ~", path,
          (int)(value - 1 - *variable), *variable);
  }
}

bool read_environment(struct rcprof_session *session, const struct invocation *invocation) {
  const char *path = flag_value(invocation, "envvarfile");
  const char *problem = NULL;
  OWNED char *text = path ? inputs_read_text(path, &problem) : NULL;
  size_t wrong = text ? parse_variables(text, &session->variables, &problem) : 0;
  if (wrong) {
    usage_error(invocation, "--envvarfile %s:%zu: %s", path, wrong, problem);
    return false;
  }
  if (path && !session->variables.count)
    say("--envvarfile %s is ignored: %s", path, problem ? problem : "it lists nothing");
  mention_unexpanded(&session->variables, path);
  FOR_EACH (given, invocation->flags)
    if (strcmp(given->flag->name, "envvar") == 0)
      set_variables(&session->variables, given->value);
  session->full_environment = flag_value(invocation, "fullenv");
  return true;
}
