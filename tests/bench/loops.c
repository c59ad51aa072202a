/* The benchmark's timed loops. Each prints "ns" and the time for one of its COUNT operations, and
 * "peak_kib" for the whole process. */
#include "base/now.h"
#include "tests/programs/rig.h"

#include <pthread.h>

enum { LAUNCHES_PER_FINISH = 100, MOST_THREADS = 1024 };

static struct rig rig;
static long count;

static void set_arguments(cl_kernel kernel, long times) {
  for (long at = 0; at < times; at += 2) {
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig.buffer);
    clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){(cl_int)at});
  }
}

static void launch_kernels(cl_kernel kernel, long times) {
  for (long at = 1; at <= times; at++) {
    clEnqueueNDRangeKernel(rig.queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL);
    if (at % LAUNCHES_PER_FINISH == 0)
      clFinish(rig.queue);
  }
}

static double ns_for_one(void (*loop)(cl_kernel, long), cl_kernel kernel) {
  loop(kernel, LAUNCHES_PER_FINISH);
  uint64_t start = now_ns(CLOCK_MONOTONIC);
  loop(kernel, count);
  return (double)(now_ns(CLOCK_MONOTONIC) - start) / (double)count;
}

static void finish(double ns) {
  printf("ns %f\npeak_kib %ld\n", ns, status_kib("VmHWM"));
  rig_release(&rig);
}

static void *time_calls(void *ns) {
  cl_kernel kernel = clCreateKernel(rig.program, "beta", NULL);
  *(double *)ns = ns_for_one(set_arguments, kernel);
  clReleaseKernel(kernel);
  return NULL;
}

/* call_loop COUNT [THREADS] */
SCENARIO(call_loop) {
  pthread_t threads[MOST_THREADS];
  double times[MOST_THREADS];
  long thread_count = arguments[1] ? MIN(number(arguments[1]), MOST_THREADS) : 1;
  double sum = 0;
  count = number(arguments[0]);
  rig = rig_on(0, 0);
  for (long at = 0; at < thread_count; at++)
    OK(pthread_create(&threads[at], NULL, time_calls, &times[at]));
  for (long at = 0; at < thread_count; at++) {
    OK(pthread_join(threads[at], NULL));
    sum += times[at];
  }
  finish(sum / (double)thread_count);
}

SCENARIO(launch_loop) {
  count = number(arguments[0]);
  rig = rig_on(0, 0);
  finish(ns_for_one(launch_kernels, rig.beta));
}

SCENARIO(one_launch) {
  rig = rig_on(0, 0);
  launch(rig.queue, rig.beta, NULL, NULL);
  OK(clFinish(rig.queue));
  rig_release(&rig);
}
