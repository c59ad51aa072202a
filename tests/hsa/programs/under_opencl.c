/* What the OpenCL stand-in calls to run its commands on HSA, as AMD's OpenCL does. */
#include "tests/hsa/programs/rig.h"

EXPORTED void run_on_hsa(const char *kernel);

void run_on_hsa(const char *kernel) {
  static struct gpu gpu;
  char symbol[64];
  if (!gpu.queue)
    gpu = gpu_open(0, 64);
  snprintf(symbol, sizeof symbol, "%s.kd", kernel);
  dispatch(gpu.queue, find_kernel(&gpu, symbol), GROUP, NO_SIGNAL);
  barrier(gpu.queue, NO_SIGNAL, gpu.signal);
  await(gpu.signal);
}
