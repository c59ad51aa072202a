/* Allocations: from pools, and of the physical memory behind virtual addresses. */
#pragma once

#include "hsa_tools/runtime.h"

extern const struct hook memory_hooks[];

void memory_stop(void);
