/* Recording variables, written as each way of starting a program takes them. */
#pragma once

#include "cli/variables.h"

/* Where a container has the installed tree and the results. */
#define CONTAINER_PREFIX "/opt/gputap"
#define CONTAINER_RESULTS "/gputap-results"

struct deployment {
  const struct recording_environment *environment;
  const char *prefix;  /* on the host */
  const char *results; /* on the host: the part of the output's name that has no placeholder */
  const char *format;
};

struct env_format {
  const char *name;
  bool in_container;
  bool as_another_user; /* so that the host's user could not read private files */
  void (*print)(const struct deployment *deployment);
};

enum { ENV_FORMAT_COUNT = 6 };
extern const struct env_format env_formats[ENV_FORMAT_COUNT];
