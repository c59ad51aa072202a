/* What the OpenCL stand-in calls to run its commands on HSA, as AMD's OpenCL does. Python programs
 * call it too. */
#include "tests/hsa/programs/rig.h"

EXPORTED void launch_on_hsa(const char *kernel);
EXPORTED void run_on_hsa(const char *kernel);

static struct gpu gpu;

void launch_on_hsa(const char *kernel) {
  char symbol[64];
  if (!gpu.queue)
    gpu = gpu_open(0, 64);
  snprintf(symbol, sizeof symbol, "%s.kd", kernel);
  dispatch(gpu.queue, find_kernel(&gpu, symbol), GROUP, NO_SIGNAL);
}

void run_on_hsa(const char *kernel) {
  launch_on_hsa(kernel);
  barrier(gpu.queue, NO_SIGNAL, gpu.signal);
  await(gpu.signal);
}
