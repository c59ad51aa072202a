/* What registers the dormant collectors on a system: which files, and their text. */
#pragma once

#include "cli/collectors.h"
#include "cli/system/root.h"

#define ENVIRONMENT_FILE "/etc/environment"
#define LAYER_FILE "/etc/OpenCL/layers/gputap.lay"
#define PROFILE_FILE "/etc/profile.d/zz-gputap.sh"
#define SYSTEMD_FILE "/etc/systemd/system.conf.d/00-gputap.conf"

struct system_variable {
  const char *name;
  char *value;
  char separator; /* if it is a list that can have several tools */
};

struct system_plan {
  char *libraries[API_COUNT]; /* as the system sees them; NULL if not built */
  char *loader;               /* NULL if it has none */
  bool loader_has_layers;
  bool loader_reads_directory;
  ARRAY(struct system_variable) variables;
};

/* False after saying why the collectors cannot be registered. Free the plan either way. */
bool system_plan_make(struct system_plan *plan, struct root root);
/* Whether this machine can trust the libraries. Says why not. */
bool system_plan_is_safe(const struct system_plan *plan);
void system_plan_free(struct system_plan *plan);

/* The files that are gputap's alone. `text` returns NULL where the plan has no use for one. */
struct own_file {
  const char *path;
  const char *purpose;
  char *(*text)(const struct system_plan *plan, struct root root);
};
enum { OWN_FILE_COUNT = 3 };
extern const struct own_file own_files[OWN_FILE_COUNT];

/* ENVIRONMENT_FILE is everyone's. gputap's lines go first, so that those of others win. */
char *environment_with_registration(const char *text, const struct system_plan *plan);
char *environment_without_registration(const char *text);
bool environment_sets(const char *text, const char *variable);
