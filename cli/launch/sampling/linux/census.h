/* The threads of the launcher's descendants. */
#pragma once

#include "cli/launch/sampling/linux/watched.h"

struct census {
  const struct settings *settings;
  uint32_t root; /* as for descendants_find */
  uint32_t except;
  struct map processes; /* by pid */
  struct map threads_by_id;
  ARRAY(struct watched_thread *) threads;
  int load_file; /* it ends with the last id that the kernel gave out */
  uint64_t last_id;
  struct numbers absent_ids; /* given out, and perhaps not yet visible */
  uint64_t scans;
  uint64_t next_scan_ns;
};

struct census census_create(const struct settings *settings, uint32_t root, uint32_t except);
/* Adds the threads that have started, and frees those that are marked as ended. */
void census_update(struct census *census);
void census_free(struct census *census);
