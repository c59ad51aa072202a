#include "cli/probe/table.h"

#include "base/os/environment.h"
#include "base/os/exiting.h"
#include "base/os/libraries.h"
#include "base/os/spawn.h"
#include "cli/probe/probe.h"
#include "cli/probe/states.h"
#include "cli/runtimes/table.h"
#include "recorder/blocks.h"
#include "support/invocation.h"

#include <string.h>

static const char *unless_empty(const char *text) {
  return *text ? text : NULL;
}

/* COLLECTOR-PATH. */
static void load_collector(FILE *out, const struct runtime_support *runtime, char **arguments) {
  void *library = probe_open(out, arguments[0]);
  if (library && !os_library_symbol(library, runtime->entry_point))
    probe_tell(out, "error", "it lacks %s", runtime->entry_point);
}

/* DRIVER. */
static void load_driver(FILE *out, const struct runtime_support *runtime, char **arguments) {
  if (runtime->load_driver)
    runtime->load_driver(out, arguments[0]);
}

/* LIBRARY. */
static void list_devices(FILE *out, const struct runtime_support *runtime, char **arguments) {
  runtime->list_devices(out, arguments[0]);
}

/* COLLECTOR-PATH DEVICE-NUMBER OUTPUT. The user's own filters must not hide the trial's command. */
static void run_trial(FILE *out, const struct runtime_support *runtime, char **arguments) {
  for (enum option_id id = 0; id < OPTION_COUNT; id++)
    if (id != OPTION_CUPTI)
      os_set_variable(option_specs[id].variable, NULL);
  os_set_variable(CONFIG_VARIABLE, OS_NULL_DEVICE);
  os_set_variable(option_specs[OPTION_WRITES].variable, "auto");
  OWNED char *output = escape_percent_signs(arguments[2]);
  os_set_variable(option_specs[OPTION_OUTPUT].variable, output);
  OWNED char *entry = variable_entry(&runtime->variables[0], arguments[0]);
  os_set_variable(runtime->variables[0].name, entry);
  runtime->run_trial(out, strtoul(arguments[1], NULL, 10));
}

/* CUPTI, which may be empty. */
static void list_chips(FILE *out, const struct runtime_support *runtime, char **arguments) {
  if (runtime->list_chips)
    runtime->list_chips(out, &(struct counter_query){.cupti = unless_empty(arguments[0])});
}

/* CUPTI CHIP COUNTERS. The first and the last may be empty. */
static void list_counters(FILE *out, const struct runtime_support *runtime, char **arguments) {
  struct counter_query query = {unless_empty(arguments[0]), arguments[1],
                                unless_empty(arguments[2])};
  if (runtime->list_counters)
    runtime->list_counters(out, &query);
}

/* LIBRARY. */
static void read_states(FILE *out, const struct runtime_support *runtime, char **arguments) {
  if (runtime->monitor)
    answer_state_questions(out, runtime->monitor, arguments[0]);
}

/* Each takes the name of an API, and then the arguments that its comment gives. */
static const struct named_probe {
  const char *name;
  size_t arguments;
  void (*run)(FILE *out, const struct runtime_support *runtime, char **arguments);
} probes[] = {
    {"collector", 1, load_collector}, {"driver", 1, load_driver}, {"devices", 1, list_devices},
    {"trial", 3, run_trial},          {"chips", 1, list_chips},   {"counters", 3, list_counters},
    {STATES_PROBE, 1, read_states},
};

static void unset_collector_variables(void) {
  FOR_EACH_RUNTIME (runtime)
    FOR_EACH_VARIABLE (variable, runtime)
      if (!variable->value)
        os_set_variable(variable->name, NULL);
  os_set_variable(BLOCKS_VARIABLE, NULL);
  /* This one wakes a collector that is registered system-wide. */
  os_set_variable(option_specs[OPTION_OUTPUT].variable, NULL);
}

void probe_main(char **words) {
  size_t count = 0;
  while (words[count])
    count++;
  const struct named_probe *probe = NULL;
  for (size_t at = 0; at < COUNT_OF(probes); at++)
    if (count > 2 && count - 2 == probes[at].arguments && strcmp(words[0], probes[at].name) == 0)
      probe = &probes[at];
  const struct runtime_support *runtime = probe ? runtime_named(words[1]) : NULL;
  if (!runtime) {
    say(PROBE_SUBCOMMAND " is for gputap's own use; see `gputap doctor`");
    exit(STATUS_USAGE);
  }
  FILE *out = os_become_helper();
  unset_collector_variables();
  if (out)
    probe->run(out, runtime, words + 2);
  /* Drivers' exit handlers can crash and hang too. */
  os_exit_at_once(out ? EXIT_SUCCESS : EXIT_FAILURE);
}
