/* Probes that use OpenCL itself. Run them with isolate(). */
#pragma once

#include "cli/probe/isolate.h"

#define TRIAL_KERNEL "gputap_trial"

/* The context is the loader's name or path. Tells its "path" and "version", then each "platform"
 * and each "device" after it; or an "error". */
void opencl_list_devices(FILE *out, const void *loader);

struct opencl_trial {
  const char *loader;
  const char *layer;
  size_t device; /* in the order listed */
};

/* Runs TRIAL_KERNEL once, with the layer loaded. Tells an "error" if a step fails. */
void opencl_run_trial(FILE *out, const void *trial);
