#include "cli/runtimes/table.h"

extern const struct runtime_support opencl_support, cuda_support;

const struct runtime_support *const runtimes[] = {&opencl_support, &cuda_support, NULL};
