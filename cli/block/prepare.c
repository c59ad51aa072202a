#include "base/environment.h"
#include "base/files.h"
#include "base/os/machine.h"
#include "base/os/processes.h"
#include "cli/block/block.h"
#include "cli/block/subject.h"
#include "cli/runtimes/table.h"
#include "cli/variables.h"
#include "recorder/blocks.h"

#include <inttypes.h>

static void tell(const char *key, const char *value) {
  printf("%s %s%c", key, value, '\0');
}

static void tell_variable(const char *name, const char *value) {
  OWNED char *assignment = format_text("%s=%s", name, value);
  tell("set", assignment);
}

/* By the launcher, by hand, or for the blocks of an ancestor. A dormant front needs an output. */
static bool is_recorded_already(void) {
  bool has_output = variable_or(option_specs[OPTION_OUTPUT].variable, NULL);
  FOR_EACH_RUNTIME (runtime) {
    const char *named = variable_or(runtime->variables[0].name, "");
    if (strstr(named, runtime->collector) || (has_output && is_collector(named, runtime)))
      return true;
  }
  return false;
}

/* The first collector makes it, so a program that uses no GPU leaves nothing behind. */
static char *name_directory(const char *parent) {
  uint64_t random[2];
  os_random((uint8_t *)random);
  return format_text("%s/gputap-python-%016" PRIx64, parent, random[0]);
}

static void tell_late_runtimes(void) {
  struct watch watch = {0};
  uint32_t subject = os_parent_id();
  subject_look(subject, &watch);
  FOR_EACH (sighting, watch.sightings) {
    FOR_EACH_RUNTIME (runtime) {
      const struct runtime_use *use = &sighting->uses[runtime->api];
      bool has_started = use->driver || (use->has_device_node &&
                                         !sighting_has_other_driver(sighting, runtime->api));
      if (sighting->pid == subject && has_started && !use->has_collector)
        tell("late", runtime->title);
    }
  }
  watch_free(&watch);
}

static int tell_variables(const char *scratch) {
  OWNED char *directory = name_directory(scratch);
  OWNED char *pattern = escape_percent_signs(directory);
  /* The collectors read the settings themselves. */
  struct recording_environment environment =
      recording_environment(&(struct settings){0}, pattern, false, NULL);
  bool usable = !environment.error;
  if (!usable)
    say("%s", environment.error);
  FOR_EACH (assignment, environment.assignments)
    if (strcmp(assignment->name, option_specs[OPTION_OUTPUT].variable) != 0)
      tell_variable(assignment->name, assignment->value);
  tell_variable(BLOCKS_VARIABLE, pattern);
  tell("directory", directory);
  tell_late_runtimes();
  recording_environment_free(&environment);
  return usable ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* A second copy of that collector would write a second file. */
static void tell_range_library(void) {
  FOR_EACH_RUNTIME (runtime) {
    if (!runtime->range_variable)
      continue;
    const char *named = variable_or(runtime->range_variable, "");
    OWNED char *own = collector_path(runtime);
    if (own)
      tell("ranges", ends_with(named, runtime->collector) ? named : own);
  }
}

static int prepare(struct invocation *invocation) {
  if (invocation->operands.count != 1)
    return usage_error(invocation, "name the directory for temporary files");
  tell_range_library();
  return is_recorded_already() ? EXIT_SUCCESS : tell_variables(invocation->operands.items[0]);
}

const struct subcommand block_prepare_command = {
    .name = "__prepare-blocks",
    .summary = "for the Python package's own use",
    .usage = "DIR",
    .description = "",
    .examples = "",
    .flags = (const struct flag[]){{0}},
    .usage_status = STATUS_USAGE,
    .run = prepare,
};
