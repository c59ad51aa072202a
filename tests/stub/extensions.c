/* The stand-in driver's functions from after OpenCL 1.2. */
#include "tests/stub/driver.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define EVENTS cl_uint wait_count, const cl_event *wait_list, cl_event *event

/* Owned by the device, by the host, and by neither. */
const cl_bitfield svm_types[3] = {1 << 2, 1 << 5, 1};

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     const cl_queue_properties *properties, cl_int *status) {
  return create(properties && *properties ? properties[1] : 0, NULL, status);
}

static cl_int specialize(cl_program program, cl_uint id, size_t size, const void *value) {
  return CL_SUCCESS;
}

static void *allocate(cl_context context, void *properties, cl_uint type, size_t size,
                      cl_int *status) {
  if (status)
    *status = CL_SUCCESS;
  return malloc(size);
}

static cl_int give_back(cl_context context, void *properties, cl_bitfield flags, void *pointer) {
  free(pointer);
  return CL_SUCCESS;
}

static cl_int copy(cl_command_queue queue, cl_bool blocking, void *target, const void *source,
                   size_t size, EVENTS) {
  return enqueue(queue, false, wait_count, wait_list, event);
}

static void *create_commands(cl_uint count, cl_command_queue *queues, void *properties,
                             cl_int *status) {
  return create((uintptr_t)queues[0], NULL, status);
}

static void *remap(void *commands, cl_bool automatic, cl_uint count, cl_command_queue *queues,
                   cl_uint handle_count, void *handles, void *new_handles, cl_int *status) {
  return create_commands(count, queues, NULL, status);
}

static cl_int run_commands(cl_uint count, cl_command_queue *queues, struct object *commands,
                           EVENTS) {
  void *queue = (void *)(uintptr_t)commands->value; // NOLINT(performance-no-int-to-ptr)
  return enqueue(queue, true, wait_count, wait_list, event);
}

static cl_int use_semaphores(cl_command_queue queue, cl_uint count, void *semaphores,
                             void *payloads, EVENTS) {
  return enqueue(queue, false, wait_count, wait_list, event);
}

static cl_int use_objects(cl_command_queue queue, cl_uint count, void *objects, EVENTS) {
  return enqueue(queue, false, wait_count, wait_list, event);
}

static cl_int launch_groups(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            void *offset, void *counts, void *local, EVENTS) {
  return enqueue(queue, true, wait_count, wait_list, event);
}

static cl_int fill_rectangle(cl_command_queue queue, void *pointer, void *origin, void *region,
                             size_t row_pitch, size_t slice_pitch, void *pattern,
                             size_t pattern_size, size_t size, EVENTS) {
  return enqueue(queue, false, wait_count, wait_list, event);
}

/* Of no extension that gputap knows. Its result shows whether each argument arrived. */
static cl_int weigh(cl_command_queue queue, cl_uint a, size_t b, cl_int c, size_t d, cl_uint e,
                    size_t f, cl_int g, size_t h, EVENTS) {
  enqueue(queue, true, wait_count, wait_list, event);
  const size_t digits[] = {a, b, (size_t)-c, d, e, f, (size_t)-g, h};
  cl_int number = 0;
  for (size_t at = 0; at < COUNT_OF(digits); at++)
    number = 10 * number - (cl_int)digits[at];
  return number;
}

static void *find_function(cl_platform_id platform, const char *name) {
  static const struct {
    const char *name;
    any_function function;
  } functions[] = {
      {"clSVMAllocWithPropertiesKHR", (any_function)allocate},
      {"clSVMFreeWithPropertiesKHR", (any_function)give_back},
      {"clCreateCommandBufferKHR", (any_function)create_commands},
      {"clRemapCommandBufferKHR", (any_function)remap},
      {"clEnqueueCommandBufferKHR", (any_function)run_commands},
      {"clReleaseCommandBufferKHR", (any_function)release},
      {"clEnqueueWaitSemaphoresKHR", (any_function)use_semaphores},
      {"clEnqueueSignalSemaphoresKHR", (any_function)use_semaphores},
      {"clEnqueueAcquireExternalMemObjectsKHR", (any_function)use_objects},
      {"clEnqueueReleaseExternalMemObjectsKHR", (any_function)use_objects},
      {"clEnqueueNDCountKernelINTEL", (any_function)launch_groups},
      {"clEnqueueSVMMemFillRectPOCL", (any_function)fill_rectangle},
      {"clEnqueueWeighSTUB", (any_function)weigh},
  };
  for (size_t at = 0; at < COUNT_OF(functions); at++)
    if (strcmp(functions[at].name, name) == 0)
      return address_of(functions[at].function);
  return NULL;
}

void add_extensions(cl_icd_dispatch *table) {
  table->clCreateCommandQueueWithProperties = create_queue;
  table->clSetProgramSpecializationConstant = specialize;
  table->clEnqueueSVMMemcpy = copy;
  table->clGetExtensionFunctionAddressForPlatform = find_function;
}
