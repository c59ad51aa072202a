/* Starting other programs. */
#pragma once

#include "base/os/spawn.h"
#include "base/os/windows/win32.h"

struct helper_start {
  const char *path; /* NULL for this process's own executable */
  const char *const *arguments;
  HANDLE streams[3]; /* its standard ones; or all NULL */
  HANDLE *inherited; /* all that it gets, each once */
  size_t inherited_count;
};

/* The helper dies with this process. Returns NULL and sets errno on failure. */
HANDLE start_helper(const struct helper_start *start);

/* A job that kills its processes when this one ends, until `kills` is set to false. */
bool set_job_to_kill(HANDLE job, bool kills);
