#include "tests/hsa/programs/rig.h"

/* GPU N, counted from 1, gets N MiB. */
SCENARIO(fills_each_gpu) {
  struct gpu gpus[] = {gpu_open(0, 64), gpu_open(1, 64)};
  void *blocks[COUNT_OF(gpus)];
  for (size_t at = 0; at < COUNT_OF(gpus); at++)
    SUCCEEDS(hsa_amd_memory_pool_allocate(gpus[at].device_pool, (at + 1) << 20, 0, &blocks[at]));
  for (size_t at = 0; at < COUNT_OF(gpus); at++) {
    SUCCEEDS(hsa_amd_memory_pool_free(blocks[at]));
    gpu_close(&gpus[at]);
  }
}
