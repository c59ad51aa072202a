/* What the HSA scenarios share. They print what they did, as those for OpenCL do. */
#pragma once

#include "tests/programs/scenario.h"

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#define HSA COUNTED
#define SUCCEEDS(call) check((int)(call), #call)

enum { GRID = 1024, GROUP = 64 };

struct gpu {
  hsa_agent_t cpu;
  hsa_agent_t agent;
  hsa_amd_memory_pool_t host_pool;
  hsa_amd_memory_pool_t device_pool;
  hsa_executable_t executable;
  hsa_code_object_reader_t reader;
  hsa_queue_t *queue;
  hsa_signal_t signal;
};

struct kernel {
  uint64_t object;
  uint32_t shared_bytes;
  uint32_t *meeting; /* on the stand-in, the kernel counts it down and waits for 0; or NULL */
};

/* Starts the runtime, and loads the code object that $KERNELS names. */
struct gpu gpu_open(size_t number, uint32_t slots);
void gpu_close(const struct gpu *gpu);
struct kernel find_kernel(const struct gpu *gpu, const char *name);
hsa_queue_t *new_hsa_queue(const struct gpu *gpu, uint32_t slots);
hsa_signal_t new_signal(void);

#define NO_SIGNAL ((hsa_signal_t){0})
void dispatch(hsa_queue_t *queue, struct kernel kernel, uint32_t grid, hsa_signal_t done);
void barrier(hsa_queue_t *queue, hsa_signal_t after, hsa_signal_t done);
/* Waits for 0, and sets it to 1 again. */
void await(hsa_signal_t signal);
