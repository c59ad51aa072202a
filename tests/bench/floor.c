/* The yardstick: the least that a crash-safe tracing layer can do. For each call it reads the
 * counter twice and stores the 16 bytes in the mapped file $FLOOR_FILE.
 *
 * With FLOOR_DEVICE_TIMES set it also does the least that timing launches takes: it turns profiling
 * on, holds an event for each, and at clFinish stores its four times. One thread, one queue. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "recorder/clock.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

enum { WINDOW_BYTES = 1 << 20, WINDOW_WORDS = WINDOW_BYTES / sizeof(uint64_t), MOST_HELD = 4096 };

bool clock_uses_counter = true;

static const cl_icd_dispatch *below;
static uint64_t *window;
static size_t used = WINDOW_WORDS;
static bool device_times;
static cl_event held[MOST_HELD];
static size_t held_count;

static void next_window(void) {
  static int file = -1;
  static off_t offset;
  const char *path = getenv("FLOOR_FILE");
  if (window)
    munmap(window, WINDOW_BYTES);
  else if (path)
    file = open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
  if (posix_fallocate(file, offset, WINDOW_BYTES) != 0)
    abort();
  window = mmap(NULL, WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
  madvise(window, WINDOW_BYTES, MADV_POPULATE_WRITE);
  offset += WINDOW_BYTES;
  used = 0;
}

static inline void store(uint64_t first, uint64_t second) {
  if (UNLIKELY(used == WINDOW_WORDS))
    next_window();
  window[used++] = first;
  window[used++] = second;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  uint64_t start = clock_ticks();
  cl_int status = below->clSetKernelArg(kernel, index, size, value);
  store(start, clock_ticks());
  return status;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status) {
  device_times = getenv("FLOOR_DEVICE_TIMES");
  return below->clCreateCommandQueue(
      context, device, properties | (device_times ? CL_QUEUE_PROFILING_ENABLE : 0), status);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  if (device_times && !event && held_count < MOST_HELD)
    event = &held[held_count++];
  uint64_t start = clock_ticks();
  cl_int status = below->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                wait_count, wait_list, event);
  store(start, clock_ticks());
  return status;
}

static cl_int finish(cl_command_queue queue) {
  cl_int status = below->clFinish(queue);
  for (size_t at = 0; at < held_count; at++) {
    cl_ulong times[4] = {0};
    for (cl_uint stage = 0; stage < COUNT_OF(times); stage++)
      below->clGetEventProfilingInfo(held[at], CL_PROFILING_COMMAND_QUEUED + stage, sizeof *times,
                                     &times[stage], NULL);
    store(times[0], times[1]);
    store(times[2], times[3]);
    below->clReleaseEvent(held[at]);
  }
  held_count = 0;
  return status;
}

static const cl_icd_dispatch table = {.clSetKernelArg = set_argument,
                                      .clCreateCommandQueue = create_queue,
                                      .clEnqueueNDRangeKernel = launch,
                                      .clFinish = finish};

#include "tests/stub/plain_layer.h"
