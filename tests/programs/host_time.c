/* Programs that spend time on the host. Each part is one line, and prints `part LINE STATE NS`.
 * It is built in several ways, and never with a sanitizer. */
#include "tests/programs/scenario.h"

#include <alloca.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <time.h>

enum { PART_MS = 300, PART_US = PART_MS * 1000 };

NEVER_INLINE long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

#define PART(state, ...)                                                                           \
  do {                                                                                             \
    long began = now();                                                                            \
    __VA_ARGS__;                                                                                   \
    dprintf(STDOUT_FILENO, "part %d %s %ld\n", __LINE__, state, now() - began);                    \
  } while (0)

/* The clock has lines of its own, so it is read seldom. */
#define SPIN(ms)                                                                                   \
  for (long end = now() + (long)(ms)*NS_PER_MS; now() < end;)                                      \
    for (volatile int turn = 0; turn < 1000000; turn++)

/* Leaves return addresses all over the stack, where later frames have their locals. */
NEVER_INLINE int litter(int depth) { // NOLINT(misc-no-recursion)
  volatile int result = depth ? litter(depth - 1) : 0;
  return result + 1;
}

NEVER_INLINE void nap_under_large_frame(void) {
  volatile char unused[20000];
  unused[0] = 0;
  PART("sleeping", usleep(PART_US));
  (void)unused[0];
}

NEVER_INLINE void nap_under_alloca(size_t bytes) {
  volatile char *unused = alloca(bytes);
  unused[0] = 0;
  PART("sleeping", select(0, NULL, NULL, NULL, &(struct timeval){.tv_usec = PART_US}));
}

static void nap_in_handler(int signal) {
  (void)signal;
  PART("sleeping", usleep(PART_US));
}

static void *spin_on_thread(void *unused) {
  prctl(PR_SET_NAME, "spinner");
  PART("running", SPIN(PART_MS));
  return unused;
}

SCENARIO(parts) {
  int ends[2];
  pthread_t thread;
  OK(pipe(ends));
  if (!fork()) {
    litter(1000);
    nap_under_large_frame();
    close(ends[1]);
    litter(1000);
    nap_under_alloca(4096 + (size_t)ends[0]);
    _exit(0);
  }
  close(ends[1]);
  PART("io", OK((int)read(ends[0], &(char){0}, 1)));
  PART("running", SPIN(PART_MS));
  OK(pthread_create(&thread, NULL, spin_on_thread, NULL));
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = nap_in_handler}, NULL);
  raise(SIGUSR1);
  OK(pthread_join(thread, NULL));
  wait(NULL);
}

SCENARIO(in_kernel) {
  static char bytes[1 << 22];
  int source = open("/dev/urandom", O_RDONLY);
  usleep(PART_US / 2); /* perf takes a moment to start */
  long end = now() + (long)PART_MS * NS_PER_MS;
  PART("running", while (now() < end && read(source, bytes, sizeof bytes) > 0) continue);
}

/* A step of exactly 10 ms, which looks at a fixed 100 Hz would always see at one place. */
SCENARIO(in_step) {
  for (long step = now() / (10L * NS_PER_MS), last = step + 100; step < last; step++) {
    struct timespec half = {step / 100, (step % 100 * 10 + 5) * NS_PER_MS};
    struct timespec whole = {(step + 1) / 100, (step + 1) % 100 * 10 * NS_PER_MS};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &half, NULL);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &whole, NULL);
  }
}

/* The loop makes no call, so the nap's return addresses stay on the stack all the while. */
SCENARIO(naps_and_loops) {
  for (int round = 0; round < 20; round++) {
    usleep(5000);
    for (volatile int turn = 0; turn < 30000000; turn++)
      continue;
  }
}

SCENARIO(naps) {
  if (arguments[0])
    prctl(PR_SET_DUMPABLE, 0);
  PART("sleeping", usleep(PART_US));
}

/* Each library takes the place of the one before. */
SCENARIO(libraries) {
  for (; *arguments; arguments++) {
    void *library = dlopen(*arguments, RTLD_NOW);
    void (*nap)(void) = NULL;
    *(void **)&nap = dlsym(library, "nap");
    nap();
    dlclose(library);
  }
}

static long crowd_ms;
static long crowd_nap_ms;

static void *idle(void *unused) {
  for (long end = now() + crowd_ms * NS_PER_MS; now() < end;)
    usleep((unsigned)crowd_nap_ms * 1000);
  return unused;
}

/* crowd threads|processes COUNT MS NAP_MS: each naps again and again. */
SCENARIO(crowd) {
  static pthread_t threads[10000];
  bool as_threads = strcmp(arguments[0], "threads") == 0;
  long count = number(arguments[1]);
  crowd_ms = number(arguments[2]);
  crowd_nap_ms = number(arguments[3]);
  for (long at = 0; at < count; at++) {
    if (as_threads)
      OK(pthread_create(&threads[at], NULL, idle, NULL));
    else if (!fork())
      _exit(idle(NULL) != NULL);
  }
  for (long at = 0; at < count; at++)
    OK(as_threads ? pthread_join(threads[at], NULL) : wait(NULL) < 0);
}

/* Naps at the end of ever new stacks, so that their frames fill a file. */
NEVER_INLINE int wander(unsigned long path, int depth) { // NOLINT(misc-no-recursion)
  volatile int result = 0;
  if (!depth)
    return usleep(1000);
  if (path & 1)
    result = wander(path >> 1 | path << 63, depth - 1) + 1;
  else
    result = wander(path >> 1, depth - 1) + 2;
  return result;
}

/* wanders COUNT */
SCENARIO(wanders) {
  for (long left = number(arguments[0]); left; left--)
    wander((unsigned long)left * 2654435761UL, 200);
  PART("sleeping", usleep(PART_US));
}
