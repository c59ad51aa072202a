/* Theoretical occupancy: how many waves of a kernel fit on a compute unit, and what limits that. */
#pragma once

#include "merge/totals.h"

enum limiter {
  LIMITED_BY_GROUPS,
  LIMITED_BY_REGISTERS,
  LIMITED_BY_SCALAR_REGISTERS,
  LIMITED_BY_SHARED_MEMORY,
  LIMITER_COUNT
};

struct occupancy {
  const char *unknown; /* why it cannot be computed; else NULL, and the rest is valid */
  uint64_t waves;      /* on one compute unit or multiprocessor */
  uint64_t most_waves;
  uint64_t allowed[LIMITER_COUNT]; /* the waves that each resource alone would allow */
  const char *limited_by; /* "group size", "registers", "scalar registers", "shared memory"; NULL at
                             full occupancy */
  char advice[160]; /* the change that reaches the next step, as a sentence; empty if there is none
                     */
};

struct occupancy occupancy_of(const struct configuration_key *configuration);
