#include "cli/shell_words.h"

#include "base/os/command_start.h"
#include "base/os/names.h"
#include "base/os/paths.h"
#include "options/home.h"
#include "options/typed_text.h"
#include "support/listing.h"

#include <string.h>

bool asks_for_help(const char *word) {
  return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 ||
         (OS_FAMILY == FAMILY_WINDOWS && strcmp(word, "/?") == 0);
}

static bool takes_a_path(const struct flag *flag) {
  const char *kind = flag->placeholder;
  return kind && (strstr(kind, "FILE") || strstr(kind, "DIR") || strstr(kind, "PATH"));
}

/* "my dir\" is how a directory's name is often typed on Windows, where no path has a quote. */
static bool check_path(const struct invocation *invocation, const char *path) {
  if (OS_FAMILY != FAMILY_WINDOWS || !strchr(path, '"'))
    return true;
  usage_error(invocation, "a \\ before a closing quote escapes it, so leave that \\ out: %s", path);
  return false;
}

/* The settings expand ~ in the recording options. */
static bool finish_value(struct invocation *invocation, struct given *given) {
  OWNED char *typed = must(typed_argument(given->value, '\''));
  bool is_path = takes_a_path(given->flag);
  bool expands = is_path && !is_recording_flag(given->flag);
  APPEND(invocation->values, must(expands ? home_expand(typed) : strdup(typed)));
  given->value = invocation->values.items[invocation->values.count - 1];
  return !is_path || check_path(invocation, typed);
}

static bool add_input(const struct invocation *invocation, struct strings *paths, char *typed) {
  if (os_exists(typed)) {
    strings_add(paths, os_use_slashes(typed));
    return true;
  }
  OWNED char *path = must(home_expand(typed));
  if (os_shell_expands_patterns || !strpbrk(path, "*?")) {
    strings_add(paths, path);
    return check_path(invocation, typed);
  }
  size_t before = paths->count;
  list_paths(path, paths);
  if (paths->count == before)
    usage_error(invocation, "no file matches '%s'", path);
  return paths->count > before;
}

static bool finish_operands(struct invocation *invocation) {
  struct strings finished = {0};
  bool valid = true;
  for (size_t at = 0; valid && at < invocation->operands.count; at++) {
    OWNED char *typed = must(typed_argument(invocation->operands.items[at], '\''));
    if (invocation->subcommand->ends_with_a_name && at == invocation->operands.count - 1)
      strings_add(&finished, typed);
    else
      valid = add_input(invocation, &finished, typed);
  }
  strings_free(&invocation->operands);
  invocation->operands = finished;
  return valid;
}

bool finish_shells_work(struct invocation *invocation) {
  FOR_EACH (given, invocation->flags)
    if (given->flag->placeholder && !finish_value(invocation, given))
      return false;
  return invocation->subcommand->runs_a_command || invocation->subcommand->parse ||
         finish_operands(invocation);
}
