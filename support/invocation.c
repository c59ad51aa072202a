#include "support/invocation.h"

#include "base/files.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct flag help_flag = {"help", 'h', NULL, "show this help"};
static const struct flag config_flag = {"config", 0, "FILE",
                                        "read settings from FILE, not ./gputap.conf"};

__attribute__((format(PRINTF_DIALECT, 1, 0))) static void say_list(const char *format,
                                                                   va_list arguments) {
  OWNED char *message = format_list(format, arguments);
  OWNED char *safe = printable(message);
  fprintf(stderr, "gputap: %s\n", safe);
  fflush(stderr);
}

void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_list(format, arguments);
  va_end(arguments);
}

int usage_error(const struct invocation *invocation, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_list(format, arguments);
  va_end(arguments);
  if (*invocation->subcommand->name != '_') /* those are for gputap's own use */
    fprintf(stderr, "See `gputap %s --help`.\n", invocation->subcommand->name);
  return invocation->subcommand->usage_status;
}

const struct flag *recording_flag(enum option_id id) {
  static struct flag flags[OPTION_COUNT];
  const struct option_spec *spec = &option_specs[id];
  flags[id] =
      (struct flag){spec->name, id == OPTION_OUTPUT ? 'o' : '\0', spec->placeholder, spec->help};
  return &flags[id];
}

bool is_recording_flag(const struct flag *flag) {
  return flag >= recording_flag(0) && flag <= recording_flag(OPTION_COUNT - 1);
}

const struct flag *flag_at(const struct subcommand *subcommand, size_t at) {
  for (const struct flag *flag = subcommand->flags; flag->name; flag++)
    if (!at--)
      return flag;
  if (!at--)
    return &help_flag;
  if (!subcommand->takes_recording_options || at > OPTION_COUNT)
    return NULL;
  return at < OPTION_COUNT ? recording_flag((enum option_id)at) : &config_flag;
}

const char *flag_value(const struct invocation *invocation, const char *name) {
  const char *value = NULL;
  FOR_EACH (given, invocation->flags)
    if (strcmp(given->flag->name, name) == 0)
      value = given->value;
  return value;
}

bool flag_choice(const struct invocation *invocation, const char *name, const char *const *choices,
                 size_t *index) {
  const char *value = flag_value(invocation, name);
  char problem[OPTION_PROBLEM_SIZE];
  uint64_t chosen = *index;
  if (value && !option_parse_choice(choices, value, &chosen, problem)) {
    usage_error(invocation, "--%s: %s", name, problem);
    return false;
  }
  *index = chosen;
  return true;
}

bool flag_format(const struct invocation *invocation, const char *const *choices, size_t *index) {
  static const struct {
    const char *extension;
    const char *format;
  } implied[] = {
      {".csv", "csv"},           {".db", "sqlite"},
      {".folded", "folded"},     {".htm", "html"},
      {".html", "html"},         {".json", "chrome"},
      {".json", "json"},         {".md", "markdown"},
      {".perfetto", "perfetto"}, {".perfetto-trace", "perfetto"},
      {".pftrace", "perfetto"},  {".sqlite", "sqlite"},
      {".sqlite3", "sqlite"},    {".parquet", "parquet"},
  };
  const char *output = flag_value(invocation, "output");
  OWNED char *path = output ? in_lower_case(must(strdup(output))) : NULL;
  for (size_t at = 0; path && at < COUNT_OF(implied); at++)
    for (size_t choice = 0; choices[choice]; choice++)
      if (ends_with(path, implied[at].extension) &&
          strcmp(choices[choice], implied[at].format) == 0)
        *index = choice;
  return flag_choice(invocation, "format", choices, index);
}

bool flag_count(const struct invocation *invocation, const char *name, uint64_t *count) {
  const char *value = flag_value(invocation, name);
  char problem[OPTION_PROBLEM_SIZE];
  if (!value || option_parse_count(value, count, problem))
    return true;
  usage_error(invocation, "--%s: %s", name, problem);
  return false;
}

void invocation_free(struct invocation *invocation) {
  strings_free(&invocation->operands);
  strings_free(&invocation->values);
  free(invocation->flags.items);
  settings_free(&invocation->settings);
}
