/* Probes that use the CUDA driver itself. Run them with isolate(). */
#pragma once

#include "cli/probe/isolate.h"

#define CUDA_DRIVER_NAME "libcuda.so.1"

/* The context is the driver's name or path. Tells its "path" and "version", then each "device"; or
 * an "error". */
void cuda_list_devices(FILE *out, const void *driver);

struct cuda_trial {
  const char *bridge;
  int device;
};

/* Fills some device memory, with the bridge loaded. */
void cuda_run_trial(FILE *out, const void *trial);
