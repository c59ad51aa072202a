#include "cli/command.h"

#include "base/files.h"
#include "base/spelling.h"
#include "cli/help.h"
#include "options/local_settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct flag help_flag = {"help", 'h', NULL, "show this help"};
static const struct flag config_flag = {"config", 0, "FILE",
                                        "read settings from FILE, not ./gputap.conf"};

__attribute__((format(printf, 1, 0))) static void say_list(const char *format, va_list arguments) {
  OWNED char *message = format_list(format, arguments);
  OWNED char *safe = printable(message);
  fprintf(stderr, "gputap: %s\n", safe);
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
  fprintf(stderr, "See `gputap %s --help`.\n", invocation->subcommand->name);
  return invocation->subcommand->usage_status;
}

static const struct flag *recording_flag(enum option_id id) {
  static struct flag flags[OPTION_COUNT];
  const struct option_spec *spec = &option_specs[id];
  flags[id] =
      (struct flag){spec->name, id == OPTION_OUTPUT ? 'o' : '\0', spec->placeholder, spec->help};
  return &flags[id];
}

bool is_first_recording_flag(const struct flag *flag) {
  return flag == recording_flag(0);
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

/* No abbreviations: a script that used one would break when a flag is added. */
static const struct flag *find_flag(const struct invocation *invocation, const char *word,
                                    const char **value) {
  bool is_long = starts_with(word, "--");
  const char *equals = strchr(word, '=');
  OWNED char *name = must(strndup(word + 1 + is_long, strcspn(word + 1 + is_long, "=")));
  struct suggestion suggestion = {.typed = name};
  const struct flag *flag = NULL;
  for (size_t at = 0; (flag = flag_at(invocation->subcommand, at)); at++) {
    if (is_long ? strcmp(name, flag->name) == 0
                : flag->letter == word[1] &&
                      (!word[2] || (flag->placeholder && strcmp(name, flag->name) != 0))) {
      *value = is_long ? (equals ? equals + 1 : NULL) : (word[2] ? word + 2 : NULL);
      return flag;
    }
    suggestion_consider(&suggestion, flag->name);
  }
  usage_error(invocation, "unknown option %s%s; the nearest is --%s", is_long ? "--" : "-", name,
              suggestion.nearest);
  return NULL;
}

static bool is_recording_flag(const struct flag *flag) {
  return flag >= recording_flag(0) && flag <= recording_flag(OPTION_COUNT - 1);
}

static bool take_flag(struct invocation *invocation, char ***words) {
  const char *value = NULL;
  const struct flag *flag = find_flag(invocation, **words, &value);
  if (!flag)
    return false;
  if (flag->placeholder && !value && !(value = *++*words)) {
    usage_error(invocation, "--%s needs a value: %s", flag->name, flag->placeholder);
    return false;
  }
  if (!flag->placeholder && value && !is_recording_flag(flag)) {
    usage_error(invocation, "--%s takes no value", flag->name);
    return false;
  }
  APPEND(invocation->flags, (struct given){flag, value                     ? value
                                                 : is_recording_flag(flag) ? "yes"
                                                                           : ""});
  return true;
}

static bool parse(struct invocation *invocation, char **words) {
  bool flags_ended = false;
  for (; *words; words++) {
    if (flags_ended || **words != '-' || !(*words)[1]) {
      strings_add(&invocation->operands, *words);
      flags_ended |= invocation->subcommand->runs_a_command;
    } else if (strcmp(*words, "--") == 0) {
      flags_ended = true;
    } else if (!take_flag(invocation, &words)) {
      return false;
    }
  }
  return true;
}

/* Lists that are given more than once add up. */
static void apply_option(struct invocation *invocation, enum option_id id) {
  enum option_type type = option_specs[id].type;
  struct settings *settings = &invocation->settings;
  OWNED char *place = format_text("--%s", option_specs[id].name);
  struct text value = {0};
  FOR_EACH (given, invocation->flags) {
    if (given->flag != recording_flag(id))
      continue;
    if (type != TYPE_PATTERNS && type != TYPE_CHOICES && type != TYPE_RANGES)
      value.length = 0;
    /* One at a time, so that any of them may name a file. */
    settings_set(settings, id, given->value, place);
    text_separate(&value, ",");
    text_add(&value, "%s", *settings->error ? given->value : settings->values[id].text);
  }
  if (value.bytes)
    settings_set(settings, id, value.bytes, place);
  free(value.bytes);
}

static int run_parsed(struct invocation *invocation, bool has_read_files) {
  const struct subcommand *subcommand = invocation->subcommand;
  if (flag_value(invocation, help_flag.name)) {
    print_help(subcommand);
    return EXIT_SUCCESS;
  }
  if (subcommand->takes_recording_options) {
    if (!has_read_files)
      settings_load_files(&invocation->settings, flag_value(invocation, config_flag.name));
    settings_load_variables(&invocation->settings);
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
      apply_option(invocation, id);
    if (*invocation->settings.error)
      return usage_error(invocation, "%s", invocation->settings.error);
  }
  return subcommand->run(invocation);
}

int invoke(const struct subcommand *subcommand, char **arguments, const struct settings *files) {
  struct invocation invocation = {.subcommand = subcommand};
  if (files)
    invocation.settings = *files;
  int status =
      parse(&invocation, arguments) ? run_parsed(&invocation, files) : subcommand->usage_status;
  strings_free(&invocation.operands);
  free(invocation.flags.items);
  settings_free(&invocation.settings);
  return status;
}

void mention_local_settings(const struct settings *settings) {
  char text[LOCAL_TEXT_SIZE];
  if (local_settings_describe_used(settings, text))
    say("%s", text);
  if (local_settings_describe_ignored(settings, text))
    say("%s", text);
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
