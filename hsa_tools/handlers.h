/* The signal handlers that the program, or HIP, gives to the runtime. */
#pragma once

#include "hsa_tools/runtime.h"

extern const struct hook handler_hooks[];

void handlers_stop(void);
