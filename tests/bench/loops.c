/* The benchmark's timed loops. Each prints "ns" and the time for one of its COUNT operations. */
#include "base/now.h"
#include "tests/programs/rig.h"

enum { LAUNCHES_PER_FINISH = 100 };

static void set_arguments(const struct rig *rig, long count) {
  for (long at = 0; at < count; at += 2) {
    clSetKernelArg(rig->beta, 0, sizeof(cl_mem), &rig->buffer);
    clSetKernelArg(rig->beta, 1, sizeof(cl_int), &(cl_int){(cl_int)at});
  }
}

static void launch_kernels(const struct rig *rig, long count) {
  for (long at = 1; at <= count; at++) {
    clEnqueueNDRangeKernel(rig->queue, rig->beta, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL);
    if (at % LAUNCHES_PER_FINISH == 0)
      clFinish(rig->queue);
  }
}

static void measure(void (*loop)(const struct rig *, long), long count) {
  struct rig rig = rig_on(0, 0);
  loop(&rig, LAUNCHES_PER_FINISH);
  uint64_t start = now_ns(CLOCK_MONOTONIC);
  loop(&rig, count);
  printf("ns %f\n", (double)(now_ns(CLOCK_MONOTONIC) - start) / (double)count);
  rig_release(&rig);
}

SCENARIO(call_loop) {
  measure(set_arguments, number(arguments[0]));
}

SCENARIO(launch_loop) {
  measure(launch_kernels, number(arguments[0]));
}
