#include "cli/variables.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/paths.h"
#include "cli/runtimes/table.h"
#include "recorder/blocks.h"
#include "support/invocation.h"

#include <string.h>

static void assign(struct recording_environment *environment, const char *name, const char *value) {
  APPEND(environment->assignments, (struct assignment){.name = name, .value = must(strdup(value))});
}

/* Puts `entry` before what the variable lists already, less any other copy of that collector. */
static void assign_first(struct recording_environment *environment,
                         const struct runtime_support *runtime,
                         const struct runtime_variable *variable, const char *entry,
                         const char *before) {
  const char *separator = variable->separator;
  struct text list = {0};
  text_add(&list, "%s", entry);
  for (const char *at = before; *(at += strspn(at, separator));) {
    const char *close = variable_takes_quotes(variable) && *at == '"' ? strchr(at + 1, '"') : NULL;
    OWNED char *item = must(strndup(at, close ? (size_t)(close + 1 - at) : strcspn(at, separator)));
    if (!is_collector(item, runtime))
      text_add(&list, "%s%s", separator, item);
    at += strlen(item);
  }
  assign(environment, variable->name, list.bytes);
  if (variable->others && list.length > strlen(entry))
    assign(environment, variable->others, list.bytes + strlen(entry) + 1);
  free(list.bytes);
}

static void add_collector(struct recording_environment *environment,
                          const struct runtime_support *runtime, const char *path, bool replace) {
  const char *unusable =
      runtime->unusable_characters ? strpbrk(path, runtime->unusable_characters) : NULL;
  if (unusable && !environment->error)
    environment->error = format_text(
        "%s cannot load %s, because its path holds '%c': move gputap to another directory",
        runtime->title, path, *unusable);
  OWNED char *loadable = os_loadable_path(path);
  if (!loadable && !environment->error)
    environment->error = format_text("%s cannot load %s, because its path has letters that are not "
                                     "in this system's code page: move gputap to another directory",
                                     runtime->title, path);
  environment->collectors++;
  FOR_EACH_VARIABLE (variable, runtime) {
    OWNED char *entry = variable_entry(variable, path);
    const char *before = environment->inherits ? variable_or(variable->name, "") : "";
    if (variable->separator)
      assign_first(environment, runtime, variable, entry, before);
    else if (variable->value || !*before || replace || is_collector(before, runtime))
      assign(environment, variable->name, entry);
    else
      APPEND(environment->taken,
             (struct assignment){variable->name, must(strdup(before)), runtime});
  }
}

struct recording_environment recording_environment(const struct settings *settings,
                                                   const char *output, bool replace_injection,
                                                   const char *mounted_at) {
  struct recording_environment environment = {.inherits = !mounted_at};
  OWNED char *prefix = installation_prefix();
  FOR_EACH_RUNTIME (runtime) {
    OWNED char *path = settings_want_api(settings, runtime->api) ? collector_path(runtime) : NULL;
    OWNED char *inside =
        path && mounted_at && prefix && starts_with(path, prefix)
            ? format_text("%s%s", mounted_at, path + strlen(prefix) - ends_with(prefix, "/"))
            : NULL;
    if (path)
      add_collector(&environment, runtime, inside ? inside : path, replace_injection);
  }
  assign(&environment, option_specs[OPTION_OUTPUT].variable, output);
  if (environment.inherits && variable_or(BLOCKS_VARIABLE, NULL))
    assign(&environment, BLOCKS_VARIABLE, "");
  for (enum option_id id = 0; id < OPTION_COUNT; id++)
    if (id != OPTION_OUTPUT && settings->values[id].text)
      assign(&environment, option_specs[id].variable, settings->values[id].text);
  return environment;
}

void recording_environment_mention_taken(const struct recording_environment *environment) {
  FOR_EACH (taken, environment->taken)
    say("%s names another tool, %s, and is left as it is; --replace-injection takes it over",
        taken->name, taken->value);
}

void recording_environment_free(struct recording_environment *environment) {
  FOR_EACH (assignment, environment->assignments)
    free(assignment->value);
  FOR_EACH (assignment, environment->taken)
    free(assignment->value);
  free(environment->assignments.items);
  free(environment->taken.items);
  free(environment->error);
}
