#include "base/os/threads.h"

#include <sched.h>
#include <unistd.h>

unsigned os_core_count(void) {
  cpu_set_t allowed;
  /* The set is too small for a machine of more than 1024 cores. */
  long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                   : sysconf(_SC_NPROCESSORS_ONLN);
  return count > 1 ? (unsigned)count : 1;
}

static void *run_thread(void *started) {
  const struct os_thread *thread = started;
  thread->run(thread->argument);
  return NULL;
}

bool os_thread_start(struct os_thread *thread, void (*run)(void *), void *argument) {
  *thread = (struct os_thread){.run = run, .argument = argument};
  return pthread_create(&thread->native, NULL, run_thread, thread) == 0;
}

void os_thread_join(struct os_thread *thread) {
  pthread_join(thread->native, NULL);
}
