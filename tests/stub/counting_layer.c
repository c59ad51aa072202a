/* Somebody else's layer: it counts kernel launches, and prints the count at exit. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "base/macros.h"

#include <stdio.h>

static const cl_icd_dispatch *below;
static long launches;

static cl_int count_launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                           const size_t *offset, const size_t *global, const size_t *local,
                           cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  launches++;
  return below->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                       wait_list, event);
}

__attribute__((destructor)) static void print_count(void) {
  printf("counted %ld\n", launches);
}

static const cl_icd_dispatch table = {.clEnqueueNDRangeKernel = count_launch};

#include "tests/stub/plain_layer.h"
