/* Recording variables, written as each way of starting a program takes them. */
#pragma once

#include "cli/variables.h"

/* Where a container has the installed tree, and the directories that options name. */
#define CONTAINER_PREFIX "/opt/gputap"
#define CONTAINER_RESULTS "/gputap-results"
#define CONTAINER_SPOOL "/gputap-spool"
#define CONTAINER_CUPTI "/gputap-cupti"
#define DOCTOR_INSIDE CONTAINER_PREFIX "/bin/gputap doctor"

/* A directory of the host that the program needs. */
struct mount {
  const char *on_host;
  const char *inside; /* a container */
  bool is_written;
};

struct deployment {
  const struct recording_environment *environment;
  const char *prefix; /* on the host */
  ARRAY(struct mount) mounts;
  const char *format;
};

struct env_format {
  const char *name;
  bool in_container;
  bool as_another_user; /* so that the host's user could not read private files */
  void (*print)(const struct deployment *deployment);
};

/* The shells come first. */
enum { FORMAT_SH, FORMAT_CMD, FORMAT_POWERSHELL, ENV_FORMAT_COUNT = 8 };
extern const struct env_format env_formats[ENV_FORMAT_COUNT];
