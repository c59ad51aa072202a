/* The yardstick for a paused collector: a layer that only passes clSetKernelArg on. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "base/macros.h"

static const cl_icd_dispatch *below;

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  return below->clSetKernelArg(kernel, index, size, value);
}

static const cl_icd_dispatch table = {.clSetKernelArg = set_argument};

#include "tests/stub/plain_layer.h"
