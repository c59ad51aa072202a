/* The registry's part in OpenCL. */
#pragma once

#include "cli/runtimes/opencl/setup.h"

/* Graphics drivers register with their adapter instead. */
#define VENDORS_KEY "SOFTWARE\\Khronos\\OpenCL\\Vendors"

/* Whether loaders find gputap there, whatever becomes of OPENCL_LAYERS. */
bool layer_is_registered(const struct runtime_support *opencl);
