#include "cli/command.h"

#include "base/files.h"
#include "base/spelling.h"
#include "cli/help.h"
#include "cli/shell_words.h"
#include "options/local_settings.h"

#include <string.h>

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

bool invocation_parse(struct invocation *invocation, char **words) {
  bool flags_ended = false;
  for (; *words; words++) {
    if (!flags_ended && asks_for_help(*words))
      *words = "--help";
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

static void apply_option(struct invocation *invocation, enum option_id id) {
  OWNED char *place = format_text("--%s", option_specs[id].name);
  bool adds = false;
  FOR_EACH (given, invocation->flags) {
    if (given->flag != recording_flag(id))
      continue;
    if (adds)
      settings_add(&invocation->settings, id, given->value, place);
    else
      adds = settings_set(&invocation->settings, id, given->value, place) && option_is_list(id);
  }
}

bool invocation_apply_options(struct invocation *invocation) {
  settings_load_variables(&invocation->settings);
  for (enum option_id id = 0; id < OPTION_COUNT; id++)
    apply_option(invocation, id);
  if (*invocation->settings.error)
    usage_error(invocation, "%s", invocation->settings.error);
  return !*invocation->settings.error;
}

static int run_parsed(struct invocation *invocation) {
  const struct subcommand *subcommand = invocation->subcommand;
  if (flag_value(invocation, "help")) {
    print_help(subcommand);
    return EXIT_SUCCESS;
  }
  if (!finish_shells_work(invocation))
    return subcommand->usage_status;
  if (subcommand->takes_recording_options) {
    settings_load_files(&invocation->settings, flag_value(invocation, "config"));
    if (!invocation_apply_options(invocation))
      return subcommand->usage_status;
  }
  return subcommand->run(invocation);
}

int subcommand_run(const struct subcommand *subcommand, char **words) {
  struct invocation invocation = {.subcommand = subcommand};
  bool parsed = (subcommand->parse ? subcommand->parse : invocation_parse)(&invocation, words);
  int status = parsed ? run_parsed(&invocation) : subcommand->usage_status;
  invocation_free(&invocation);
  return status;
}

void mention_local_settings(const struct settings *settings) {
  char text[LOCAL_TEXT_SIZE];
  if (local_settings_describe_used(settings, text))
    say("%s", text);
  if (local_settings_describe_ignored(settings, text))
    say("%s", text);
}
