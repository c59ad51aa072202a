/* Programs for the stand-in for HIP. */
#include "recorder/libraries.h"
#include "tests/hsa/hip/hip.h"
#include "tests/programs/scenario.h"

#include <dlfcn.h>
#include <hsa/hsa.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>

static void launch(uint32_t groups) {
  OK(COUNTED(hipLaunchKernel)("alpha.kd", (struct dim3){groups, 1, 1}, (struct dim3){64, 1, 1},
                              NULL, 512, NULL));
}

/* It makes one HSA call of its own, too. */
SCENARIO(steps) {
  static char pageable[1 << 20];
  void *memory = NULL;
  OK(COUNTED(hipMalloc)(&memory, sizeof pageable));
  printf("memory %p\n", memory);
  for (uint32_t step = 1; step <= 30; step++) {
    OK(COUNTED(hipMemcpy)(memory, pageable, sizeof pageable, HIP_HOST_TO_DEVICE));
    launch(step);
    OK(hipGetLastError());
  }
  OK(COUNTED(hipDeviceSynchronize)());
  OK(COUNTED(hipFree)(memory));
  OK((int)COUNTED(hsa_system_get_info)(HSA_SYSTEM_INFO_TIMESTAMP, &(uint64_t){0}));
}

static void *launch_many(void *unused) {
  for (int at = 0; at < 200; at++)
    launch(1);
  printf("thread %ld\n", syscall(SYS_gettid));
  return unused;
}

/* They share a queue, so one thread's doorbell often takes another's packet. */
SCENARIO(threads) {
  pthread_t threads[4];
  OK(COUNTED(hipDeviceSynchronize)());
  for (size_t at = 0; at < COUNT_OF(threads); at++)
    OK(pthread_create(&threads[at], NULL, launch_many, NULL));
  for (size_t at = 0; at < COUNT_OF(threads); at++)
    pthread_join(threads[at], NULL);
  OK(COUNTED(hipDeviceSynchronize)());
}

#define SHOW(call) printf("result %s %d\n", #call, call)

/* Prints all that it can learn of its errors. */
SCENARIO(errors) {
  void *memory = NULL;
  SHOW(hipGetLastError());
  SHOW(hipMalloc(&memory, 1UL << 50));
  SHOW(hipPeekAtLastError());
  SHOW(hipMalloc(&memory, 4096));
  SHOW(hipExtGetLastError());
  SHOW(hipGetLastError());
  SHOW(hipStreamQuery(NULL));
  SHOW(hipExtGetLastError());
  SHOW(hipFree(memory));
  SHOW(hipGetLastError());
  launch(1);
  SHOW(hipDeviceSynchronize());
}

/* rival LIBRARY: takes HIP's callback away, as roctracer does when a profiler starts. */
SCENARIO(rival) {
  OK(!dlopen(arguments[0], RTLD_NOW));
  launch(1);
  if (arguments[1])
    hipRegisterTracerCallback(NULL);
  launch(2);
  OK(hipDeviceSynchronize());
}

/* On the stand-in driver, a grid this large outlasts the alarm. */
SCENARIO(killed_while_waiting) {
  launch(1 << 25);
  alarm(1);
  OK(hipDeviceSynchronize());
}
