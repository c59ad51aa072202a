/* The runtime's agents, as devices in the result file. They are fixed between load and unload. */
#pragma once

#include "hsa_tools/runtime.h"

struct agent {
  hsa_agent_t handle;
  bool is_gpu;
  char architecture[64]; /* such as gfx906 */
  char pci_address[24];
  uint64_t id;
  uint64_t copy_queue; /* copies have no queue, so each agent gets one in the file */
};

void agents_describe_all(void);
void agents_forget(void);

/* NULL for a handle that is no agent's. */
const struct agent *agent_find(hsa_agent_t handle);
/* An attribute of 32 bits, or GTAP_UNKNOWN. */
uint64_t agent_number(hsa_agent_t agent, int attribute);
size_t agents_gpu_count(void);
/* The id of the GPU that has the pool; else 0. */
uint64_t agents_gpu_of_pool(uint64_t pool);

/* Describes a queue in the result file, and returns its id. With `id` 0 it is a new queue. With no
 * `expiry` the description lasts. */
uint64_t agent_describe_queue(const struct agent *agent, const void *handle, uint64_t id,
                              uint64_t *expiry);
