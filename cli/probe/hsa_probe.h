/* Probes that use the HSA runtime itself. Run them with isolate(). */
#pragma once

#include "cli/probe/isolate.h"

#define HSA_RUNTIME_NAME "libhsa-runtime64.so.1"

/* The context is the runtime's name or path. Tells its "path", then its "version" and each GPU as a
 * "device" and a "chip"; or an "error". */
void hsa_list_devices(FILE *out, const void *runtime);

struct hsa_trial {
  const char *tools_library;
  size_t device; /* in the order listed */
};

/* Sends a barrier through a queue, with the tools library loaded. A kernel would need a compiler.
 */
void hsa_run_trial(FILE *out, const void *trial);

/* Why the runtime is likely not to start here, and what to do. New strings. */
struct hsa_obstacle {
  char *cause;
  char *remedy;
};
struct hsa_obstacle hsa_find_obstacle(void);
