/* hsa_queue_create and hsa_queue_destroy: which kind of queue the program gets. */
#pragma once

#include "hsa_tools/runtime.h"

extern const struct hook program_queue_hooks[];
