/* Explains what only the launcher can: why a process that ran left no result file. */
#pragma once

#include "cli/launch/evidence.h"
#include "cli/launch/supervise.h"
#include "cli/variables.h"

struct finished_run {
  const struct strings *command;
  const struct recording_environment *environment;
  const struct supervision *supervision;
  struct watch *watch;
};

/* Of `investigation`, the caller fills in the settings, the loader, the profile and the list. */
void investigate(struct investigation investigation, const struct finished_run *run);
