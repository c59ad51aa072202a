/* hsa_amd_queue_create, through which HIP gets its queues in releases after 7.2. */
#pragma once

#include "hsa_tools/runtime.h"

extern const struct hook described_queue_hooks[];
