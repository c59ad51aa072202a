/* Functions that are fetched by name. */
#include "recorder/libraries.h"
#include "tests/programs/rig.h"

#define FETCH(result, name, ...)                                                                   \
  result (*name)(__VA_ARGS__) = (result(*)(__VA_ARGS__))function_at(                               \
      CL(clGetExtensionFunctionAddressForPlatform)(rig.platform, #name))

/* With "revised", for a driver that has revision 0.9.5 or later. */
SCENARIO(command_buffer) {
  struct rig rig = rig_on(0, 0);
  FETCH(void *, clCreateCommandBufferKHR, cl_uint, cl_command_queue *, void *, cl_int *);
  FETCH(cl_int, clCommandNDRangeKernelKHR, void *, void *, void *, cl_kernel, cl_uint, void *,
        size_t *, void *, cl_uint, void *, void *, void *);
  FETCH(cl_int, clFinalizeCommandBufferKHR, void *);
  FETCH(cl_int, clEnqueueCommandBufferKHR, cl_uint, void *, void *, cl_uint, void *, cl_event *);
  FETCH(cl_int, clReleaseCommandBufferKHR, void *);
  void *commands = CL(clCreateCommandBufferKHR)(1, &rig.queue, NULL, NULL);
  OK(CL(clCommandNDRangeKernelKHR)(commands, NULL, NULL, rig.alpha, 1, NULL, &(size_t){ITEMS}, NULL,
                                   0, NULL, NULL, NULL));
  if (arguments[0]) {
    FETCH(cl_int, clCommandCopyBufferKHR, void *, void *, void *, cl_mem, cl_mem, size_t, size_t,
          size_t, cl_uint, void *, void *, void *);
    OK(CL(clCommandCopyBufferKHR)(commands, NULL, NULL, rig.buffer, rig.buffer, 0, 4096, 321, 0,
                                  NULL, NULL, NULL));
  } else {
    FETCH(cl_int, clCommandCopyBufferKHR, void *, void *, cl_mem, cl_mem, size_t, size_t, size_t,
          cl_uint, void *, void *, void *);
    OK(CL(clCommandCopyBufferKHR)(commands, NULL, rig.buffer, rig.buffer, 0, 4096, 321, 0, NULL,
                                  NULL, NULL));
  }
  OK(CL(clFinalizeCommandBufferKHR)(commands));
  for (int round = 0; round < 5; round++) {
    OK(CL(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
    OK(CL(clFinish)(rig.queue));
    /* PoCL marks the buffer as no longer pending from a callback, a moment later. */
    usleep(20000);
  }
  OK(CL(clReleaseCommandBufferKHR)(commands));
}

SCENARIO(unified_memory) {
  struct rig rig = rig_on(0, 0);
  FETCH(void *, clDeviceMemAllocINTEL, cl_context, cl_device_id, void *, size_t, cl_uint, cl_int *);
  FETCH(void *, clHostMemAllocINTEL, cl_context, void *, size_t, cl_uint, cl_int *);
  FETCH(cl_int, clEnqueueMemcpyINTEL, cl_command_queue, cl_bool, void *, void *, size_t, cl_uint,
        void *, void *);
  FETCH(cl_int, clEnqueueMemFillINTEL, cl_command_queue, void *, void *, size_t, size_t, cl_uint,
        void *, void *);
  FETCH(cl_int, clSetKernelArgMemPointerINTEL, cl_kernel, cl_uint, void *);
  FETCH(cl_int, clMemBlockingFreeINTEL, cl_context, void *);
  void *on_device = CL(clDeviceMemAllocINTEL)(rig.context, rig.device, NULL, 4096, 0, NULL);
  void *on_host = CL(clHostMemAllocINTEL)(rig.context, NULL, 2048, 0, NULL);
  OK(CL(clEnqueueMemFillINTEL)(rig.queue, on_device, &(cl_int){1}, sizeof(cl_int), 4096, 0, NULL,
                               NULL));
  OK(CL(clEnqueueMemcpyINTEL)(rig.queue, CL_FALSE, on_device, on_host, 1000, 0, NULL, NULL));
  OK(CL(clSetKernelArgMemPointerINTEL)(rig.alpha, 0, on_device));
  launch(rig.queue, rig.alpha, NULL, NULL);
  OK(CL(clEnqueueMemcpyINTEL)(rig.queue, CL_TRUE, on_host, on_device, 2000, 0, NULL, NULL));
  OK(CL(clMemBlockingFreeINTEL)(rig.context, on_device));
  OK(CL(clMemBlockingFreeINTEL)(rig.context, on_host));
  rig_release(&rig);
}
