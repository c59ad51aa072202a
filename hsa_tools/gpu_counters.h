/* `counters`: what is read on each GPU in this pass, and why the rest is not. */
#pragma once

#include "hsa_tools/aqlprofile.h"
#include "recorder/command.h"

struct gpu_counters {
  const struct agent *agent;
  struct aql_probe *probe; /* NULL if nothing can be read */
  size_t chip;
  struct amd_plan plan;
  uint64_t *numbers; /* in the result file, by choice; 0 for one that this pass does not read */
  bool has_failed;
  struct amd_sample sample;
};

/* Sets it up at the first call. NULL if this GPU's kernels are not counted. */
struct gpu_counters *gpu_counters_of(const struct agent *agent);

/* The values of the kernel that has just run. `readings` has room for the plan's choices. */
size_t gpu_counters_read(struct gpu_counters *counters, struct kernel_reading *readings);

/* Unless the GPUs are idle, they keep the buffers that they may still use. */
void gpu_counters_stop(bool gpus_are_idle);
