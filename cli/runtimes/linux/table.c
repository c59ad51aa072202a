#include "cli/runtimes/table.h"

extern const struct runtime_support opencl_support, hsa_support, cuda_support;

const struct runtime_support *const runtimes[] = {&opencl_support, &hsa_support, &cuda_support,
                                                  NULL};
