/* Prints everything through which a program might notice the layer. */
#include "tests/programs/rig.h"

#define SHOW(expression) printf("%s = %ld\n", #expression, (long)(expression))

static void show_queue_query(cl_command_queue queue, cl_command_queue_info name, size_t room) {
  cl_ulong values[8] = {9, 9, 9, 9, 9, 9, 9, 9};
  size_t size = 99;
  cl_int status = clGetCommandQueueInfo(queue, name, room, room ? values : NULL, &size);
  printf("query %#x with %zu bytes: status %d, size %zu,", name, room, status, size);
  for (size_t at = 0; at < COUNT_OF(values); at++)
    printf(" %lu", values[at]);
  putchar('\n');
}

static void show_queue(const struct rig *rig, cl_command_queue queue, cl_int status) {
  static const size_t rooms[] = {0, 4, 8, 24, 64};
  printf("queue %s, status %d\n", queue ? "made" : "refused", status);
  if (!queue)
    return;
  for (size_t at = 0; at < COUNT_OF(rooms); at++) {
    show_queue_query(queue, CL_QUEUE_PROPERTIES, rooms[at]);
    show_queue_query(queue, CL_QUEUE_PROPERTIES_ARRAY, rooms[at]);
  }
  cl_event event = NULL;
  cl_ulong time = 0;
  launch(queue, rig->beta, NULL, &event);
  OK(clFinish(queue));
  SHOW(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof time, &time, NULL));
  OK(clReleaseCommandQueue(queue));
  SHOW(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
  SHOW(time != 0);
  OK(clReleaseEvent(event));
}

SCENARIO(queue_properties) {
  struct rig rig = rig_on(0, 0);
  const cl_queue_properties *const lists[] = {
      NULL,
      (cl_queue_properties[]){0},
      (cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0, 0},
      (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0},
      (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0},
      (cl_queue_properties[]){CL_QUEUE_PROPERTIES, 1 << 20, 0},
      (cl_queue_properties[]){0x7777, 0, 0},
  };
  cl_int status = CL_SUCCESS;
  for (size_t at = 0; at < COUNT_OF(lists); at++) {
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(rig.context, rig.device, lists[at], &status);
    show_queue(&rig, queue, status);
  }
  for (cl_command_queue_properties flags = 0; flags < 4; flags++) {
    cl_command_queue queue = clCreateCommandQueue(rig.context, rig.device, flags, &status);
    show_queue(&rig, queue, status);
  }
}

static cl_uint event_references(cl_event event) {
  cl_uint count = 0;
  OK(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof count, &count, NULL));
  return count;
}

static cl_uint queue_references(cl_command_queue queue) {
  cl_uint count = 0;
  OK(clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof count, &count, NULL));
  return count;
}

/* The sleeps let the driver's own threads drop their references. */
SCENARIO(reference_counts) {
  struct rig rig = rig_on(0, 0);
  cl_event gate = clCreateUserEvent(rig.context, NULL);
  cl_event event = NULL;
  launch(rig.queue, rig.alpha, gate, &event);
  SHOW(event_references(event));
  OK(clRetainEvent(event));
  SHOW(event_references(event));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(rig.queue));
  usleep(300000);
  SHOW(event_references(event));
  for (int at = 0; at < 5; at++)
    launch(rig.queue, rig.alpha, NULL, NULL);
  usleep(500000);
  SHOW(queue_references(rig.queue));
}

SCENARIO(invalid_arguments) {
  struct rig rig = rig_on(0, 0);
  void *wild = (void *)8; // NOLINT(performance-no-int-to-ptr)
  cl_event untouched = wild;
  cl_int status = CL_SUCCESS;
  SHOW((clCreateProgramWithSource(rig.context, 1, (const char *[]){NULL}, NULL, &status), status));
  SHOW((clCreateSubBuffer(rig.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, NULL, &status), status));
  SHOW(clEnqueueReadBuffer(rig.queue, rig.buffer, CL_TRUE, 0, 4, &status, 1, NULL, &untouched));
  SHOW(clEnqueueNDRangeKernel(NULL, rig.alpha, 1, wild, wild, wild, 0, NULL, NULL));
  SHOW(clEnqueueReadBufferRect(NULL, NULL, CL_TRUE, wild, wild, wild, 0, 0, 0, 0, wild, 0, NULL,
                               NULL));
  SHOW(clSetKernelArg(rig.alpha, 99, 8, wild));
  SHOW(clCreateKernel(NULL, wild, NULL) == NULL);
  SHOW(clCreateBuffer(rig.context, 0, 0, NULL, NULL) == NULL);
  SHOW(clCreateCommandQueueWithProperties(NULL, NULL, wild, NULL) == NULL);
  SHOW(clBuildProgram(NULL, 0, NULL, wild, NULL, NULL));
  SHOW(clWaitForEvents(1, NULL));
  SHOW(clSetEventCallback(NULL, CL_COMPLETE, NULL, NULL));
  SHOW(clGetEventProfilingInfo(NULL, CL_PROFILING_COMMAND_END, 0, NULL, NULL));
  SHOW(clSVMAlloc(rig.context, 0, 0, 0) == NULL);
  SHOW(untouched == wild);
}

static void count_callback(cl_event event, cl_int status, void *count) {
  (void)event;
  (void)status;
  __atomic_fetch_add((int *)count, 1, __ATOMIC_RELEASE);
}

SCENARIO(callbacks) {
  struct rig rig = rig_on(0, 0);
  static int called;
  for (int at = 0; at < 20; at++) {
    cl_event gate = clCreateUserEvent(rig.context, NULL);
    cl_event event = NULL;
    launch(rig.queue, rig.alpha, gate, &event);
    OK(clSetEventCallback(event, at % 2 ? CL_COMPLETE : CL_RUNNING, count_callback, &called));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &event));
    OK(clReleaseEvent(event));
    OK(clReleaseEvent(gate));
  }
  usleep(500000);
  SHOW(LOAD_ACQUIRE(called));
}
