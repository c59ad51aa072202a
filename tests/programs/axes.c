/* Programs that grow along one axis. Each takes a count, and launches that many kernels. */
#include "tests/programs/rig.h"

#include <pthread.h>

enum { LAUNCHES_BETWEEN_WAITS = 100 };

static struct rig rig;

static void launch_in_batches(cl_kernel kernel) {
  static long launched;
  launch(rig.queue, kernel, NULL, NULL);
  if (++launched % LAUNCHES_BETWEEN_WAITS == 0)
    OK(clFinish(rig.queue));
}

static void repeat(char **arguments, void (*step)(long number)) {
  rig = rig_on(0, 0);
  for (long at = 0, count = number(arguments[0]); at < count; at++)
    step(at);
  OK(clFinish(rig.queue));
  rig_release(&rig);
}

static void launch_and_wait(cl_command_queue queue) {
  launch(queue, rig.beta, NULL, NULL);
  OK(clFinish(queue));
}

static void on_same_queue(__attribute__((unused)) long at) {
  launch_and_wait(rig.queue);
}

SCENARIO(axis_launches) {
  repeat(arguments, on_same_queue);
}

static void on_new_queue(__attribute__((unused)) long at) {
  cl_command_queue queue = clCreateCommandQueue(rig.context, rig.device, 0, NULL);
  launch_and_wait(queue);
  OK(clReleaseCommandQueue(queue));
}

SCENARIO(axis_queues) {
  repeat(arguments, on_new_queue);
}

static void *launch_once(void *unused) {
  launch_and_wait(rig.queue);
  return unused;
}

static void on_new_thread(__attribute__((unused)) long at) {
  pthread_t thread;
  OK(pthread_create(&thread, NULL, launch_once, NULL));
  OK(pthread_join(thread, NULL));
}

SCENARIO(axis_threads) {
  repeat(arguments, on_new_thread);
}

static void launch_named(long at) {
  char name[64];
  snprintf(name, sizeof name, "generated_kernel_%ld", at);
  cl_kernel kernel = clCreateKernel(rig.program, name, NULL);
  launch_in_batches(kernel);
  OK(clReleaseKernel(kernel));
}

/* Only the stand-in driver has a kernel of every name. */
SCENARIO(axis_kernels) {
  repeat(arguments, launch_named);
}

/* One launch in ten is of a kernel that was first seen late, and then stays in use. */
static void launch_new_or_lasting(long at) {
  enum { FIRST_LASTING = 5000, LASTING = 50 };
  bool is_lasting = at > FIRST_LASTING && at % 10 == 0;
  launch_named(is_lasting ? -1 - at / 10 % LASTING : at);
}

SCENARIO(kernels_of_mixed_age) {
  repeat(arguments, launch_new_or_lasting);
}

/* Each bit of `path` chooses one of two calls. What follows a call keeps it from being a jump. */
static volatile long returns;

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the caller's choice */
__attribute__((noinline)) static void descend(long path, long depth) {
  if (!depth) {
    launch_in_batches(rig.beta);
    returns++;
  } else if (path & 1) {
    descend(path >> 1, depth - 1);
    returns += 2;
  } else {
    descend(path >> 1, depth - 1);
    returns ^= 3;
  }
}

static long stack_depth;

static void from_new_stack(long at) {
  descend(at, stack_depth);
}

/* The second argument is the depth, which allows two to that power of stacks. */
SCENARIO(axis_stacks) {
  stack_depth = number(arguments[1]);
  repeat(arguments, from_new_stack);
}
