/* Somebody else's layer: it counts kernel launches, and prints the count at exit. It counts
 * questions about events in the file that COUNT_QUESTIONS names, and tells of destructor callbacks.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "base/macros.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const cl_icd_dispatch *below;
static long launches;
static uint64_t *questions;

__attribute__((constructor)) static void map_count(void) {
  const char *path = getenv("COUNT_QUESTIONS");
  int file = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
  if (file >= 0 && ftruncate(file, sizeof *questions) == 0)
    questions = mmap(NULL, sizeof *questions, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

static cl_int count_question(cl_event event, cl_event_info name, size_t size, void *value,
                             size_t *size_out) {
  if (questions)
    FETCH_ADD(*questions, 1);
  return below->clGetEventInfo(event, name, size, value, size_out);
}

static cl_int count_launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                           const size_t *offset, const size_t *global, const size_t *local,
                           cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  /* Now and then another thread gets in between, as it does in a long run. */
  if (FETCH_ADD(launches, 1) % 50 == 0 && questions)
    usleep(1);
  return below->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                       wait_list, event);
}

static cl_int tell_of_callback(cl_mem memory, void (*callback)(cl_mem, void *), void *data) {
  puts("destructor callback");
  return below->clSetMemObjectDestructorCallback(memory, callback, data);
}

__attribute__((destructor)) static void print_count(void) {
  printf("counted %ld\n", launches);
}

static const cl_icd_dispatch table = {.clEnqueueNDRangeKernel = count_launch,
                                      .clGetEventInfo = count_question,
                                      .clSetMemObjectDestructorCallback = tell_of_callback};

#include "tests/stub/plain_layer.h"
