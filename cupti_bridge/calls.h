/* Calls of the driver and runtime APIs. CUPTI names each function as it is first called. */
#pragma once

#include "cupti_bridge/cupti_abi.h"
#include "recorder/collector.h"

void calls_take(uint32_t domain, uint32_t id, const struct api_callback *data);

/* From now on, the calling thread's calls are the bridge's own. */
void calls_ignore_thread(bool ignore);

/* Kernels that have been recorded as submitted. */
uint64_t calls_launch_count(void);

extern const struct api_constant cuda_constants[];
extern const size_t cuda_constant_count;
