/* Allocations and asynchronous copies. */
#pragma once

#include "hsa_tools/runtime.h"

extern const struct hook memory_hooks[];

void memory_start(void);
void memory_stop(void);
