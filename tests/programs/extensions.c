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

/* buffer_of_work AFTER: a command buffer runs three times, after "nothing", a "kernel" or a user
 * "event". */
SCENARIO(buffer_of_work) {
  struct rig rig = rig_on(0, CL_QUEUE_PROFILING_ENABLE);
  FETCH(void *, clCreateCommandBufferKHR, cl_uint, cl_command_queue *, void *, cl_int *);
  FETCH(cl_int, clCommandNDRangeKernelKHR, void *, void *, void *, cl_kernel, cl_uint, void *,
        size_t *, void *, cl_uint, void *, void *, void *);
  FETCH(cl_int, clFinalizeCommandBufferKHR, void *);
  FETCH(cl_int, clEnqueueCommandBufferKHR, cl_uint, void *, void *, cl_uint, void *, cl_event *);
  OK(clSetKernelArg(rig.alpha, 1, sizeof(cl_int), &(cl_int){1000000}));
  for (int round = 0; round < 3; round++) {
    void *commands = clCreateCommandBufferKHR(1, &rig.queue, NULL, NULL);
    OK(clCommandNDRangeKernelKHR(commands, NULL, NULL, rig.alpha, 1, NULL, &(size_t){ITEMS}, NULL,
                                 0, NULL, NULL, NULL));
    OK(clFinalizeCommandBufferKHR(commands));
    bool is_gated = strcmp(arguments[0], "event") == 0;
    cl_event after = is_gated ? clCreateUserEvent(rig.context, NULL) : NULL;
    if (strcmp(arguments[0], "kernel") == 0)
      launch(rig.queue, rig.alpha, NULL, &after);
    cl_event done = NULL;
    OK(clEnqueueCommandBufferKHR(0, NULL, commands, after != NULL, after ? &after : NULL, &done));
    if (is_gated)
      OK(clSetUserEventStatus(after, CL_COMPLETE));
    OK(clFinish(rig.queue));
  }
  end_by("_exit");
}

SCENARIO(remapped_buffer) {
  struct rig rig = rig_on(0, 0);
  FETCH(void *, clCreateCommandBufferKHR, cl_uint, cl_command_queue *, void *, cl_int *);
  FETCH(void *, clRemapCommandBufferKHR, void *, cl_bool, cl_uint, cl_command_queue *, cl_uint,
        void *, void *, cl_int *);
  FETCH(cl_int, clEnqueueCommandBufferKHR, cl_uint, void *, void *, cl_uint, void *, cl_event *);
  FETCH(cl_int, clReleaseCommandBufferKHR, void *);
  cl_command_queue other = new_queue(&rig, 0);
  void *buffers[2] = {CL(clCreateCommandBufferKHR)(1, &rig.queue, NULL, NULL)};
  buffers[1] = CL(clRemapCommandBufferKHR)(buffers[0], CL_TRUE, 1, &other, 0, NULL, NULL, NULL);
  for (size_t at = 0; at < COUNT_OF(buffers); at++) {
    OK(CL(clEnqueueCommandBufferKHR)(0, NULL, buffers[at], 0, NULL, NULL));
    OK(CL(clReleaseCommandBufferKHR)(buffers[at]));
  }
  OK(CL(clReleaseCommandQueue)(other));
  rig_release(&rig);
}

SCENARIO(unified_svm) {
  struct rig rig = rig_on(0, 0);
  FETCH(void *, clSVMAllocWithPropertiesKHR, cl_context, void *, cl_uint, size_t, cl_int *);
  FETCH(cl_int, clSVMFreeWithPropertiesKHR, cl_context, void *, cl_bitfield, void *);
  enum { ON_DEVICE, ON_HOST, SHARED, TYPES };
  char *memory[TYPES];
  for (cl_uint type = 0; type < TYPES; type++)
    memory[type] = CL(clSVMAllocWithPropertiesKHR)(rig.context, NULL, type, 1000U << type, NULL);
  const size_t copies[][3] = {
      {ON_DEVICE, ON_HOST, 100}, {ON_HOST, SHARED, 200}, {SHARED, ON_DEVICE, 300}};
  for (size_t at = 0; at < COUNT_OF(copies); at++)
    OK(CL(clEnqueueSVMMemcpy)(rig.queue, CL_TRUE, memory[copies[at][0]] + 8, memory[copies[at][1]],
                              copies[at][2], 0, NULL, NULL));
  for (size_t type = 0; type < TYPES; type++)
    OK(CL(clSVMFreeWithPropertiesKHR)(rig.context, NULL, 0, memory[type]));
  rig_release(&rig);
}

/* A launch by its count of groups, on memory that another API shares. */
SCENARIO(shared_with_another_api) {
  struct rig rig = rig_on(0, 0);
  FETCH(cl_int, clEnqueueWaitSemaphoresKHR, void *, cl_uint, void *, void *, cl_uint, void *,
        void *);
  FETCH(cl_int, clEnqueueSignalSemaphoresKHR, void *, cl_uint, void *, void *, cl_uint, void *,
        void *);
  FETCH(cl_int, clEnqueueAcquireExternalMemObjectsKHR, void *, cl_uint, void *, cl_uint, void *,
        void *);
  FETCH(cl_int, clEnqueueReleaseExternalMemObjectsKHR, void *, cl_uint, void *, cl_uint, void *,
        void *);
  FETCH(cl_int, clEnqueueNDCountKernelINTEL, void *, void *, cl_uint, void *, size_t *, size_t *,
        cl_uint, void *, void *);
  void *semaphore = &rig;
  OK(CL(clEnqueueWaitSemaphoresKHR)(rig.queue, 1, &semaphore, NULL, 0, NULL, NULL));
  OK(CL(clEnqueueAcquireExternalMemObjectsKHR)(rig.queue, 1, &rig.buffer, 0, NULL, NULL));
  OK(CL(clEnqueueNDCountKernelINTEL)(rig.queue, rig.alpha, 2, NULL, (size_t[]){3, 5},
                                     (size_t[]){8, 2}, 0, NULL, NULL));
  OK(CL(clEnqueueReleaseExternalMemObjectsKHR)(rig.queue, 1, &rig.buffer, 0, NULL, NULL));
  OK(CL(clEnqueueSignalSemaphoresKHR)(rig.queue, 1, &semaphore, NULL, 0, NULL, NULL));
  rig_release(&rig);
}

/* unknown_function CALLS */
SCENARIO(unknown_function) {
  struct rig rig = rig_on(0, 0);
  FETCH(cl_int, clEnqueueWeighSTUB, void *, cl_uint, size_t, cl_int, size_t, cl_uint, size_t,
        cl_int, size_t, cl_uint, void *, cl_event *);
  launch(rig.queue, rig.alpha, NULL, NULL);
  for (long left = number(arguments[0]); left > 0; left--) {
    cl_event done = NULL;
    printf("result %d\n", clEnqueueWeighSTUB(rig.queue, 1, 2, -3, 4, 5, 6, -7, 8, 0, NULL, &done));
    OK(clReleaseEvent(done));
  }
  launch(rig.queue, rig.alpha, NULL, NULL);
  rig_release(&rig);
}

SCENARIO(copied_rectangle) {
  struct rig rig = rig_on(0, 0);
  FETCH(cl_int, clEnqueueSVMMemcpyRectPOCL, void *, cl_bool, void *, void *, size_t *, size_t *,
        size_t *, size_t, size_t, size_t, size_t, cl_uint, void *, void *);
  char *shared = clSVMAlloc(rig.context, CL_MEM_READ_WRITE, 4096, 0);
  char host[4096];
  size_t origin[3] = {0};
  OK(clEnqueueSVMMemcpyRectPOCL(rig.queue, CL_TRUE, host, shared, origin, origin,
                                (size_t[]){8, 3, 1}, 0, 0, 0, 0, 0, NULL, NULL));
  clSVMFree(rig.context, shared);
  rig_release(&rig);
}

/* For the stand-in driver: PoCL 7.1 never ends this command. */
SCENARIO(filled_rectangle) {
  struct rig rig = rig_on(0, 0);
  FETCH(cl_int, clEnqueueSVMMemFillRectPOCL, void *, void *, size_t *, size_t *, size_t, size_t,
        const void *, size_t, size_t, cl_uint, void *, void *);
  char host[4096];
  OK(clEnqueueSVMMemFillRectPOCL(rig.queue, host, (size_t[3]){0}, (size_t[]){16, 5, 2}, 0, 0, "x",
                                 1, 0, 0, NULL, NULL));
  rig_release(&rig);
}

/* A copy to a buffer that has a content size, and one from it. */
SCENARIO(content_size) {
  struct rig rig = rig_on(0, 0);
  FETCH(cl_int, clSetContentSizeBufferPoCL, cl_mem, cl_mem);
  cl_mem buffer = new_buffer(&rig, 4096);
  cl_mem size =
      clCreateBuffer(rig.context, CL_MEM_COPY_HOST_PTR, sizeof(cl_ulong), &(cl_ulong){16}, NULL);
  OK(clSetContentSizeBufferPoCL(buffer, size));
  OK(clEnqueueCopyBuffer(rig.queue, rig.buffer, buffer, 0, 0, 4096, 0, NULL, NULL));
  OK(clEnqueueCopyBuffer(rig.queue, buffer, rig.buffer, 0, 0, 4096, 0, NULL, NULL));
  OK(clFinish(rig.queue));
}

/* A buffer of two copies on the device, then one with a copy to the host and a copy back. */
SCENARIO(buffers_of_copies) {
  struct rig rig = rig_on(0, 0);
  FETCH(void *, clCreateCommandBufferKHR, cl_uint, cl_command_queue *, void *, cl_int *);
  FETCH(cl_int, clCommandCopyBufferKHR, void *, void *, cl_mem, cl_mem, size_t, size_t, size_t,
        cl_uint, void *, void *, void *);
  FETCH(cl_int, clFinalizeCommandBufferKHR, void *);
  FETCH(cl_int, clEnqueueCommandBufferKHR, cl_uint, void *, void *, cl_uint, void *, cl_event *);
  const cl_mem_flags places[] = {CL_MEM_READ_WRITE, CL_MEM_ALLOC_HOST_PTR};
  for (size_t at = 0; at < COUNT_OF(places); at++) {
    cl_mem other = clCreateBuffer(rig.context, places[at], 4096, NULL, NULL);
    void *commands = clCreateCommandBufferKHR(1, &rig.queue, NULL, NULL);
    OK(clCommandCopyBufferKHR(commands, NULL, rig.buffer, other, 0, 0, 1000, 0, NULL, NULL, NULL));
    OK(clCommandCopyBufferKHR(commands, NULL, other, rig.buffer, 0, 0, 20 + at, 0, NULL, NULL,
                              NULL));
    OK(clFinalizeCommandBufferKHR(commands));
    OK(clEnqueueCommandBufferKHR(0, NULL, commands, 0, NULL, NULL));
    OK(clFinish(rig.queue));
  }
}
