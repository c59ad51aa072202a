/* All that the command knows about one GPU API. cli/runtimes/table.h lists them. */
#pragma once

#include "options/options.h"

#include <stdio.h>

struct device_monitor;
struct diagnosis;
struct examination;
struct investigation;
struct sighting;

/* A variable that makes the runtime load the collector. */
struct runtime_variable {
  const char *name;
  const char *separator; /* if it lists several tools; NULL if one tool holds it */
  const char *others;    /* a variable that repeats the other tools of that list; or NULL */
  const char *value;     /* NULL for the collector's path */
};

/* A file, or a key of the registry, in which the system can name the collector, in place of the
 * variables. */
struct registration_file {
  const char *path;
  const char *readers;
  /* Whether the system under `root` reads it. If not, `*why_not` is a new string, and
   * `*is_hopeless` says that the variables will not work either. Only Linux asks. */
  bool (*is_read)(const char *root, char **why_not, bool *is_hopeless);
};

struct counter_query {
  const char *cupti; /* NULL: wherever there is one */
  const char *chip;
  const char *list; /* NULL: all that the chip has */
};

enum { MOST_RUNTIME_VARIABLES = 2 };

/* Members marked "optional" may be left out. */
struct runtime_support {
  enum backend api;
  const char *title;

  /* Loading the collector. */
  const char *collector; /* its file's name */
  const char *entry_point;
  struct runtime_variable variables[MOST_RUNTIME_VARIABLES + 1]; /* the first is the main one */
  const char *range_variable; /* one of those, if the collector takes Python's ranges; optional */
  const char *unusable_characters;              /* in the collector's path; optional */
  const struct registration_file *registration; /* optional */

  /* Recognising the runtime in a process. */
  const char *library;       /* the name to open it by */
  const char *library_files; /* for library_is_one_of */
  const char *device_node;   /* how the path of one that it maps once started begins; optional */
  bool (*is_driver)(const char *path); /* of a library that it loads once started; optional */
  bool linking_shows_use;              /* few programs link to it that do not need it */

  /* Probes, which run in a process of their own and may tell an "error". */

  /* Tells the library's "path" and "version", then each "device", and its "chip" if it knows. */
  void (*list_devices)(FILE *out, const char *library);
  /* Runs one command on a device, by its place in that list. The collector's variable is set. */
  void (*run_trial)(FILE *out, size_t device);
  /* Loads a driver alone; optional. */
  void (*load_driver)(FILE *out, const char *library);

  /* Probes of hardware counters; all optional together. */
  const char *chip_prefix;    /* how its chips' names begin; the first match in the table wins */
  const char *counter_source; /* what those probes ask */
  /* Tells each chip that is "known", and may tell those "present". */
  void (*list_chips)(FILE *out, const struct counter_query *query);
  /* Tells each "counter" as NAME, NOTE and DESCRIPTION with tabs between; and for a list, its
   * "passes", and what is "unknown" or "unavailable". */
  void (*list_counters)(FILE *out, const struct counter_query *query);

  /* Reads the clocks of its vendor's devices, through whichever API they are used; optional. */
  const struct device_monitor *monitor;

  /* Adds the checks of `gputap doctor`. */
  void (*examine)(struct examination *examination);

  /* After a run. Those that return a bool say whether they added a diagnosis. */

  /* For a process that had the runtime and left no result file. */
  bool (*explain_silence)(const struct investigation *investigation,
                          const struct sighting *sighting, const struct runtime_support *runtime);
  /* For one that had it where nothing at all was recorded or explained; optional. */
  bool (*explain_disuse)(const struct investigation *investigation,
                         const struct sighting *sighting);
  /* For every run, since a result file may still miss work; optional. */
  void (*explain_gaps)(const struct investigation *investigation,
                       const struct runtime_support *runtime);
  /* Adds evidence to the diagnosis that no process had any runtime; optional. */
  void (*explain_absence)(struct diagnosis *diagnosis);
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `variable` is being declared */
#define FOR_EACH_VARIABLE(variable, runtime)                                                       \
  for (const struct runtime_variable *variable = (runtime)->variables; (variable)->name;           \
       (variable)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Only a list that spaces separate has them. */
static inline bool variable_takes_quotes(const struct runtime_variable *variable) {
  return variable->separator && *variable->separator == ' ';
}

/* As in --apis, and in result files. */
static inline const char *runtime_name(const struct runtime_support *runtime) {
  return option_specs[OPTION_APIS].choices[runtime->api];
}

/* What the variable has for the collector at `path`, as a new string. */
char *variable_entry(const struct runtime_variable *variable, const char *path);

/* The path of a file under this installation's lib. A new string, or NULL if it is not there. */
char *installed_library_path(const char *name);
/* A new string, or NULL if this build has no such collector. */
char *collector_path(const struct runtime_support *runtime);
char *dormant_collector_path(const struct runtime_support *runtime);
/* The name of that file, as a new string. */
char *dormant_name(const struct runtime_support *runtime);
/* Whether a path names that collector, under either of its names. */
bool is_collector(const char *path, const struct runtime_support *runtime);
/* The directory that has bin/gputap, as a new string. */
char *installation_prefix(void);
