/* What newer runtimes do differently with the old functions. */
#include "tests/hsa/programs/packets.h"

#include <pthread.h>

enum { MOST_THREADS = 8 };

struct job {
  hsa_queue_t *queue;
  struct kernel kernel;
  uint32_t size;
  long rounds;
};

static void *submit_rounds(void *context) {
  const struct job *job = context;
  for (long round = 0; round < job->rounds; round++)
    dispatch_batch(job->queue, job->kernel, job->size, NO_SIGNAL);
  return NULL;
}

/* batches SLOTS SIZE ROUNDS THREADS: all on one queue, which has profiling on, as HIP's have. */
SCENARIO(batches) {
  struct gpu gpu = gpu_open_with_deadline((uint32_t)number(arguments[0]));
  SUCCEEDS(hsa_amd_profiling_set_profiler_enabled(gpu.queue, true));
  struct job job = {gpu.queue, find_kernel(&gpu, "alpha.kd"), (uint32_t)number(arguments[1]),
                    number(arguments[2])};
  pthread_t threads[MOST_THREADS];
  long count = MIN(number(arguments[3]), MOST_THREADS);
  for (long at = 0; at < count; at++)
    OK(pthread_create(&threads[at], NULL, submit_rounds, &job));
  for (long at = 0; at < count; at++)
    pthread_join(threads[at], NULL);
  drain(&gpu, gpu.queue);
  gpu_close(&gpu);
}

SCENARIO(cooperative) {
  struct gpu gpu = gpu_open_with_deadline(64);
  for (int round = 0; round < 2; round++) {
    hsa_queue_t *queue = NULL;
    SUCCEEDS(hsa_queue_create(gpu.agent, 64, HSA_QUEUE_TYPE_COOPERATIVE, NULL, NULL, UINT32_MAX,
                              UINT32_MAX, &queue));
    printf("result type %u\n", queue->type);
    dispatch_batch(queue, find_kernel(&gpu, "alpha.kd"), 3, NO_SIGNAL);
    drain(&gpu, queue);
    SUCCEEDS(hsa_queue_destroy(queue));
  }
  gpu_close(&gpu);
}
