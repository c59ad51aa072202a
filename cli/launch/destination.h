/* Where a run's results go, and what the run is called. */
#pragma once

#include "options/job.h"

struct destination {
  char *directory; /* as the user should type it */
  char run[RUN_ID_SIZE];
  struct job job;
};

/* `chosen` is the user's directory, or NULL for a new one named after `command`. */
struct destination destination_choose(const char *chosen, const char *command);
/* A new name, for a run that is not a job's. */
void destination_name_run(char run[RUN_ID_SIZE]);
