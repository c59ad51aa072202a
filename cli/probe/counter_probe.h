/* Probes that ask the vendors' tables about counters. Run them with isolate(): some releases of
 * CUPTI crash where there is no driver. */
#pragma once

#include "cli/probe/isolate.h"

struct counter_query {
  const char *cupti; /* NULL: wherever there is one */
  const char *chip;
  const char *list; /* NULL: all that the chip has */
};

/* Each tells its vendor's chips as "known", and for NVIDIA those in this machine as "present". */
void nvidia_tell_chips(FILE *out, const void *query);
void amd_tell_chips(FILE *out, const void *query);

/* Each tells a "counter" as NAME, NOTE and DESCRIPTION with tabs between; and for a list, its
 * "passes", and what is "unknown" or "unavailable". Or an "error". */
void nvidia_tell_counters(FILE *out, const void *query);
void amd_tell_counters(FILE *out, const void *query);
