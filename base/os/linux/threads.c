#include "base/os/threads.h"

#include "base/os/clocks.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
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
  if (thread->name)
    prctl(PR_SET_NAME, thread->name);
  thread->run(thread->argument);
  return NULL;
}

/* A limit on memory counts whole stacks, and there may be one for each core. */
enum { WORKER_STACK_BYTES = 1 << 20 };

bool os_thread_start(struct os_thread *thread, void (*run)(void *), void *argument) {
  *thread = (struct os_thread){.run = run, .argument = argument};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
  bool started = pthread_create(&thread->native, &attributes, run_thread, thread) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

void os_thread_join(struct os_thread *thread) {
  pthread_join(thread->native, NULL);
}

bool os_thread_start_background(struct os_thread *thread, const char *name, void (*run)(void *)) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  *thread = (struct os_thread){.run = run, .name = name};
  bool started = pthread_create(&thread->native, NULL, run_thread, thread) == 0;
  if (started)
    pthread_detach(thread->native);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

void os_sleep(uint64_t ns) {
  struct timespec time = as_timespec(ns);
  syscall(SYS_nanosleep, &time, NULL);
}

uint32_t os_thread_id(void) {
  return (uint32_t)syscall(SYS_gettid);
}

void os_thread_name(char name[THREAD_NAME_SIZE]) {
  *name = '\0';
  prctl(PR_GET_NAME, name);
}

/* An absolute time, or a program's frequent signals would start the wait again and again. */
bool os_sleep_on(uint32_t *word, uint32_t value, uint64_t deadline_ns) {
  struct timespec deadline = as_timespec(deadline_ns);
  int kept_errno = errno;
  bool timed_out = TEMP_FAILURE_RETRY(syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, value,
                                              &deadline, NULL, FUTEX_BITSET_MATCH_ANY)) != 0 &&
                   errno == ETIMEDOUT;
  errno = kept_errno;
  return !timed_out;
}

void os_wake_one(uint32_t *word) {
  KEEPING_ERRNO(syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1));
}
