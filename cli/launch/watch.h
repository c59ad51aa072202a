/* Samples the command's processes, for evidence in case they record nothing. */
#pragma once

#include "base/map.h"
#include "cli/launch/sighting.h"
#include "support/index.h"

/* A zeroed one has seen nothing. */
struct watch {
  struct index paths;
  struct map sizes; /* of each process's address space when last read */
  struct sightings sightings;
  bool collector_seen;
  bool is_blind; /* the system shows no processes */
};

/* Notes what a loaded library says about the process. */
void watch_add_library(struct watch *watch, struct sighting *sighting, const char *path);
/* Takes a sighting over, in place of an earlier one of that process. */
void watch_keep(struct watch *watch, struct sighting *sighting);
void watch_free(struct watch *watch);
