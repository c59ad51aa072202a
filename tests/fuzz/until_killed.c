/* Threads that run kernels until the process is killed. A file tells how many each saw finish. */
#include "tests/programs/rig.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum { THREADS = 4, LARGEST_BATCH = 7 };

struct tally {
  uint64_t thread;
  uint64_t finished;
};

static struct rig rig;

static void *run_batches(void *context) {
  struct tally *tally = context;
  cl_command_queue queue = new_queue(&rig, 0);
  STORE_RELEASE(tally->thread, (uint64_t)syscall(SYS_gettid));
  for (uint64_t batch = 1;; batch = batch % LARGEST_BATCH + 1) {
    for (uint64_t at = 0; at < batch; at++)
      launch(queue, rig.alpha, NULL, NULL);
    OK(clFinish(queue));
    STORE_RELEASE(tally->finished, tally->finished + batch);
  }
  return NULL;
}

/* batches FILE, which must have room for the tallies */
SCENARIO(batches) {
  struct tally *tallies = mmap(NULL, THREADS * sizeof *tallies, PROT_READ | PROT_WRITE, MAP_SHARED,
                               open(arguments[0], O_RDWR), 0);
  OK(tallies == MAP_FAILED);
  rig = rig_on(0, 0);
  for (size_t at = 1; at < THREADS; at++)
    OK(pthread_create(&(pthread_t){0}, NULL, run_batches, &tallies[at]));
  run_batches(tallies);
}
