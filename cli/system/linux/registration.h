/* What registers the dormant collectors on a system: which files, and their text. */
#pragma once

#include "cli/runtimes/runtime.h"
#include "cli/system/linux/root.h"

#define ENVIRONMENT_FILE "/etc/environment"
/* Lists what was not there before, for uninstalling. */
#define MANIFEST_FILE "/etc/gputap.installed"
#define PROFILE_FILE "/etc/profile.d/zz-gputap.sh"
#define SYSTEMD_FILE "/etc/systemd/system.conf.d/00-gputap.conf"

struct system_variable {
  const char *name;
  char *value;
  const char *separator; /* if it is a list that can have several tools */
};

/* A file that is gputap's alone. */
struct own_file {
  const char *path;
  const char *purpose;
  char *text; /* NULL where the plan has no use for it */
};

struct system_plan {
  struct planned_runtime {
    char *library;         /* as the system sees it; NULL if it was not built */
    bool is_in_file;       /* and so needs no variables */
    char *why_not_in_file; /* NULL unless it could have been */
    bool is_hopeless;
  } runtimes[API_COUNT];
  ARRAY(struct system_variable) variables;
  ARRAY(struct own_file) files;
};

struct system_plan system_plan_make(struct root root);
/* Whether the libraries' paths can be written in those files. Says why not. */
bool system_plan_is_possible(const struct system_plan *plan);
/* Whether this machine can trust the libraries. Says why not. */
bool system_plan_is_safe(const struct system_plan *plan);
void system_plan_free(struct system_plan *plan);

/* ENVIRONMENT_FILE is everyone's. gputap's lines go first, so that those of others win. */
char *environment_with_registration(const char *text, const struct system_plan *plan);
char *environment_without_registration(const char *text);
bool environment_sets(const char *text, const char *variable);
