/* Asks the toolkit's calculator. For each line of
 *   CAPABILITY THREADS_PER_SM SHARED_KIB_PER_SM BLOCK SHARED CARVEOUT REGISTERS
 * it prints the blocks that fit, and those that size, registers and shared memory each allow. */
#include <cuda_occupancy.h>
#include <stdio.h>
#include <stdlib.h>

enum { CAPABILITY, THREADS, SHARED_KIB, BLOCK, SHARED, CARVEOUT, REGISTERS, INPUTS };

int main(void) {
  char line[256];
  while (fgets(line, sizeof line, stdin)) {
    int given[INPUTS];
    char *rest = line;
    for (int at = 0; at < INPUTS; at++)
      given[at] = (int)strtol(rest, &rest, 10);
    size_t shared = (size_t)given[SHARED_KIB] * 1024;
    size_t reserved = given[CAPABILITY] >= 80 ? 1024 : 0;
    cudaOccDeviceProp device = {.computeMajor = given[CAPABILITY] / 10,
                                .computeMinor = given[CAPABILITY] % 10,
                                .maxThreadsPerBlock = 1024,
                                .maxThreadsPerMultiprocessor = given[THREADS],
                                .regsPerBlock = 65536,
                                .regsPerMultiprocessor = 65536,
                                .warpSize = 32,
                                .sharedMemPerBlock = 49152,
                                .sharedMemPerMultiprocessor = shared,
                                .numSms = 1,
                                .sharedMemPerBlockOptin = shared - reserved,
                                .reservedSharedMemPerBlock = reserved};
    cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024,
                                    .numRegs = given[REGISTERS],
                                    .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                    .maxDynamicSharedSizeBytes = (size_t)given[SHARED],
                                    .numBlockBarriers = 1};
    cudaOccDeviceState state = {.carveoutConfig = given[CARVEOUT]};
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, given[BLOCK],
                                                (size_t)given[SHARED]) != CUDA_OCC_SUCCESS)
      return 1;
    printf("%d %d %d %d\n", result.activeBlocksPerMultiprocessor,
           __occMin(result.blockLimitWarps, result.blockLimitBlocks), result.blockLimitRegs,
           result.blockLimitSharedMem);
  }
  return 0;
}
