/* Every kind of command, each with the duration that its own event gives. */
#include "tests/programs/rig.h"

static char host[BUFFER_BYTES];
static cl_event event;

static cl_ulong time_of(cl_profiling_info name) {
  cl_ulong time = 0;
  OK(CL(clGetEventProfilingInfo)(event, name, sizeof time, &time, NULL));
  return time;
}

static void print_command(const char *kind, const char *name, size_t bytes, cl_int status) {
  check(status, kind);
  OK(CL(clWaitForEvents)(1, &event));
  cl_ulong duration = time_of(CL_PROFILING_COMMAND_END) - time_of(CL_PROFILING_COMMAND_START);
  printf("command %s %s %zu %lu\n", kind, name, bytes, duration);
  OK(CL(clReleaseEvent)(event));
}

#define DO(kind, bytes, function, ...)                                                             \
  print_command(kind, "-", bytes, CL(function)(rig->queue, __VA_ARGS__, 0, NULL, &event))

static const size_t origin[] = {0, 0, 0};

static void buffer_commands(const struct rig *rig) {
  const size_t region[] = {16, 4, 2};
  cl_mem other = new_buffer(rig, BUFFER_BYTES);
  DO("host_to_device", 4096, clEnqueueWriteBuffer, rig->buffer, CL_TRUE, 0, 4096, host);
  DO("host_to_device", 1000, clEnqueueWriteBuffer, rig->buffer, CL_FALSE, 64, 1000, host);
  DO("device_to_host", 2000, clEnqueueReadBuffer, rig->buffer, CL_TRUE, 0, 2000, host);
  DO("device_to_device", 3000, clEnqueueCopyBuffer, rig->buffer, other, 0, 0, 3000);
  DO("fill", 512, clEnqueueFillBuffer, other, &(cl_int){7}, sizeof(cl_int), 0, 512);
  DO("host_to_device", 128, clEnqueueWriteBufferRect, other, CL_TRUE, origin, origin, region, 32,
     256, 0, 0, host);
  DO("device_to_host", 128, clEnqueueReadBufferRect, other, CL_FALSE, origin, origin, region, 32,
     256, 0, 0, host);
  DO("device_to_device", 128, clEnqueueCopyBufferRect, other, rig->buffer, origin, origin, region,
     32, 256, 32, 256);
  DO("migrate", BUFFER_BYTES, clEnqueueMigrateMemObjects, 1, &other, 0);
  void *mapped = CL(clEnqueueMapBuffer)(rig->queue, other, CL_TRUE, CL_MAP_READ, 0, 777, 0, NULL,
                                        &event, NULL);
  print_command("map", "-", 777, CL_SUCCESS);
  DO("unmap", 777, clEnqueueUnmapMemObject, other, mapped);
  print_command("marker", "-", 0, CL(clEnqueueMarkerWithWaitList)(rig->queue, 0, NULL, &event));
  print_command("barrier", "-", 0, CL(clEnqueueBarrierWithWaitList)(rig->queue, 0, NULL, &event));
  OK(CL(clReleaseMemObject)(other));
}

static void image_commands(const struct rig *rig) {
  const cl_image_format format = {CL_RGBA, CL_FLOAT};
  const cl_image_desc description = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16};
  const size_t region[] = {8, 4, 1};
  const size_t bytes = region[0] * region[1] * 4 * sizeof(float);
  cl_mem image =
      CL(clCreateImage)(rig->context, CL_MEM_READ_WRITE, &format, &description, NULL, NULL);
  cl_mem other =
      CL(clCreateImage)(rig->context, CL_MEM_READ_WRITE, &format, &description, NULL, NULL);
  DO("host_to_device", bytes, clEnqueueWriteImage, image, CL_TRUE, origin, region, 0, 0, host);
  DO("device_to_host", bytes, clEnqueueReadImage, image, CL_TRUE, origin, region, 0, 0, host);
  DO("device_to_device", bytes, clEnqueueCopyImage, image, other, origin, origin, region);
  DO("device_to_device", bytes, clEnqueueCopyImageToBuffer, image, rig->buffer, origin, region, 0);
  DO("device_to_device", bytes, clEnqueueCopyBufferToImage, rig->buffer, image, 0, origin, region);
  DO("fill", bytes, clEnqueueFillImage, image, host, origin, region);
  size_t pitch = 0;
  void *mapped = CL(clEnqueueMapImage)(rig->queue, image, CL_TRUE, CL_MAP_READ, origin, region,
                                       &pitch, NULL, 0, NULL, &event, NULL);
  print_command("map", "-", bytes, CL_SUCCESS);
  DO("unmap", bytes, clEnqueueUnmapMemObject, image, mapped);
  OK(CL(clReleaseMemObject)(image));
  OK(CL(clReleaseMemObject)(other));
}

static void shared_memory_commands(const struct rig *rig) {
  char *shared = CL(clSVMAlloc)(rig->context, CL_MEM_READ_WRITE, 8192, 0);
  char *other = CL(clSVMAlloc)(rig->context, CL_MEM_READ_WRITE, 8192, 0);
  DO("host_to_device", 300, clEnqueueSVMMemcpy, CL_TRUE, shared + 100, host, 300);
  DO("device_to_host", 400, clEnqueueSVMMemcpy, CL_TRUE, host, shared + 4000, 400);
  DO("device_to_device", 500, clEnqueueSVMMemcpy, CL_FALSE, other, shared, 500);
  DO("fill", 1024, clEnqueueSVMMemFill, shared, &(cl_int){7}, sizeof(cl_int), 1024);
  DO("map", 600, clEnqueueSVMMap, CL_TRUE, CL_MAP_WRITE, shared, 600);
  DO("unmap", 600, clEnqueueSVMUnmap, shared);
  CL(clSVMFree)(rig->context, shared);
  CL(clSVMFree)(rig->context, other);
}

static void kernel_commands(const struct rig *rig) {
  for (cl_int round = 0; round < 150; round++) {
    OK(CL(clSetKernelArg)(rig->alpha, 1, sizeof round, &(cl_int){round * 10}));
    launch(rig->queue, rig->alpha, NULL, &event);
    print_command("kernel", "alpha", 0, CL_SUCCESS);
  }
  const size_t global[] = {16, 4};
  const size_t local[] = {8, 2};
  print_command(
      "kernel", "beta", 0,
      CL(clEnqueueNDRangeKernel)(rig->queue, rig->beta, 2, NULL, global, local, 0, NULL, &event));
  print_command("kernel", "beta", 0, CL(clEnqueueTask)(rig->queue, rig->beta, 0, NULL, &event));
}

/* With "1.2", for a driver without shared memory. */
SCENARIO(every_command) {
  struct rig rig = rig_on(0, CL_QUEUE_PROFILING_ENABLE);
  buffer_commands(&rig);
  image_commands(&rig);
  if (!arguments[0])
    shared_memory_commands(&rig);
  kernel_commands(&rig);
  rig_release(&rig);
}

/* Short and long kernels with idle gaps, on a queue without profiling and with no events. */
SCENARIO(bursts) {
  struct rig rig = rig_on(0, 0);
  for (cl_int burst = 0; burst < 10; burst++) {
    OK(CL(clSetKernelArg)(rig.alpha, 1, sizeof burst, &(cl_int){burst % 2 ? 1000 : 1}));
    for (int at = 0; at < 10; at++)
      launch(rig.queue, at % 5 ? rig.alpha : rig.beta, NULL, NULL);
    OK(CL(clFinish)(rig.queue));
    usleep(10000);
  }
  rig_release(&rig);
}

SCENARIO(two_platforms) {
  struct rig rigs[] = {rig_on(0, 0), rig_on(1, 0)};
  for (int at = 0; at < 20; at++)
    launch(rigs[at % 2].queue, rigs[at % 2].alpha, NULL, NULL);
  for (size_t at = 0; at < COUNT_OF(rigs); at++) {
    OK(CL(clFinish)(rigs[at].queue));
    rig_release(&rigs[at]);
  }
}

/* Ten kernels overtake one that waits for a user event, which then gets the given status. */
SCENARIO(user_event) {
  struct rig rig = rig_on(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_event gate = CL(clCreateUserEvent)(rig.context, NULL);
  cl_event gated = NULL;
  OK(CL(clSetKernelArg)(rig.beta, 0, sizeof(cl_mem), &(cl_mem){new_buffer(&rig, BUFFER_BYTES)}));
  launch(rig.queue, rig.beta, gate, &gated);
  for (int at = 0; at < 10; at++) {
    launch(rig.queue, rig.alpha, NULL, &event);
    OK(CL(clWaitForEvents)(1, &event));
    OK(CL(clReleaseEvent)(event));
  }
  if (strcmp(arguments[0], "never") != 0) {
    OK(CL(clSetUserEventStatus)(gate, (cl_int)number(arguments[0])));
    CL(clWaitForEvents)(1, &gated);
  }
  end_by(arguments[1]);
}

/* A sub-buffer keeps its parent's memory in use. */
SCENARIO(memory) {
  struct rig rig = rig_on(0, 0);
  cl_mem parent = new_buffer(&rig, 1000000);
  cl_mem part = CL(clCreateSubBuffer)(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                      &(cl_buffer_region){0, 1024}, NULL);
  OK(CL(clRetainMemObject)(parent));
  OK(CL(clReleaseMemObject)(parent));
  OK(CL(clReleaseMemObject)(parent));
  OK(CL(clReleaseMemObject)(new_buffer(&rig, 2000)));
  OK(CL(clReleaseMemObject)(part));
  CL(clSVMFree)(rig.context, CL(clSVMAlloc)(rig.context, CL_MEM_READ_WRITE, 4096, 0));
  launch(rig.queue, rig.alpha, NULL, NULL);
  OK(CL(clFinish)(rig.queue));
  rig_release(&rig);
}

/* Kernels that are created in every way, and whose handles a driver reuses. */
SCENARIO(kernel_handles) {
  struct rig rig = rig_on(0, 0);
  for (int round = 0; round < 30; round++) {
    cl_kernel kernels[2] = {0};
    if (round % 3 == 0)
      kernels[0] = CL(clCreateKernel)(rig.program, round % 2 ? "alpha" : "beta", NULL);
    else if (round % 3 == 1)
      kernels[0] = CL(clCloneKernel)(round % 2 ? rig.alpha : rig.beta, NULL);
    else
      OK(CL(clCreateKernelsInProgram)(rig.program, 2, kernels, NULL));
    for (size_t at = 0; at < 2 && kernels[at]; at++) {
      OK(CL(clSetKernelArg)(kernels[at], 0, sizeof(cl_mem), &rig.buffer));
      OK(CL(clSetKernelArg)(kernels[at], 1, sizeof round, &round));
      launch(rig.queue, kernels[at], NULL, NULL);
      OK(CL(clFinish)(rig.queue));
      OK(CL(clReleaseKernel)(kernels[at]));
    }
  }
  rig_release(&rig);
}

SCENARIO(empty_launches) {
  struct rig rig = rig_on(0, 0);
  launch(rig.queue, rig.alpha, NULL, NULL);
  const size_t *sizes[] = {(size_t[]){0, 4}, (size_t[]){4, 0}, NULL};
  for (size_t at = 0; at < COUNT_OF(sizes); at++)
    OK(clEnqueueNDRangeKernel(rig.queue, rig.alpha, 2, NULL, sizes[at], NULL, 0, NULL, NULL));
  OK(clFinish(rig.queue));
  rig_release(&rig);
}

SCENARIO(device_queue) {
  struct rig rig = rig_on(0, 0);
  const cl_queue_properties properties[] = {
      CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE, 0};
  cl_command_queue on_device =
      clCreateCommandQueueWithProperties(rig.context, rig.device, properties, NULL);
  launch(rig.queue, rig.alpha, NULL, NULL);
  OK(clFinish(rig.queue));
  OK(clReleaseCommandQueue(on_device));
  rig_release(&rig);
}

/* On the stand-in driver, the kernel runs inside the program's last call. */
SCENARIO(ends_unseen) {
  static struct rig rig;
  static cl_event gate;
  rig = rig_on(0, 0);
  gate = clCreateUserEvent(rig.context, NULL);
  launch(rig.queue, rig.alpha, gate, NULL);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

SCENARIO(kernels_apart) {
  struct rig rig = rig_on(0, 0);
  for (int at = 0; at < 10; at++) {
    launch(rig.queue, rig.alpha, NULL, NULL);
    OK(clFinish(rig.queue));
    usleep(10000);
  }
  rig_release(&rig);
}
