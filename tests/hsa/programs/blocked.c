/* Work that must finish although the program holds up its own queue, or the runtime's one thread
 * for signal handlers, as a busy host function of HIP does. */
#include "tests/hsa/programs/packets.h"

#include <semaphore.h>

enum { COMMANDS = 8, BYTES = 4096 };

static sem_t entered, released;

static bool block(hsa_signal_value_t value, void *context) {
  (void)value;
  (void)context;
  sem_post(&entered);
  sem_wait(&released);
  return false;
}

static void block_handlers(void) {
  OK(sem_init(&entered, 0, 0));
  OK(sem_init(&released, 0, 0));
  SUCCEEDS(hsa_amd_signal_async_handler(new_signal(), HSA_SIGNAL_CONDITION_EQ, 1, block, NULL));
  sem_wait(&entered);
}

/* filled SLOTS SIZE free|blocked: a barrier, and batches of SIZE up to the queue's last slot. The
 * barrier is released only after that. */
SCENARIO(filled) {
  struct gpu gpu = gpu_open_with_deadline((uint32_t)number(arguments[0]));
  struct kernel alpha = find_kernel(&gpu, "alpha.kd");
  uint32_t size = (uint32_t)number(arguments[1]);
  bool blocked = strcmp(arguments[2], "blocked") == 0;
  hsa_signal_t gate = new_signal();
  if (blocked)
    block_handlers();
  hsa_signal_store_relaxed(gpu.signal, gpu.queue->size - 1);
  barrier(gpu.queue, gate, NO_SIGNAL);
  for (uint32_t left = gpu.queue->size - 1; left; left -= MIN(left, size))
    dispatch_batch(gpu.queue, alpha, MIN(left, size), gpu.signal);
  hsa_signal_store_screlease(gate, 0);
  await(gpu.signal);
  if (blocked)
    sem_post(&released);
  gpu_close(&gpu);
}

/* Sees the signal by a wait, by polling its memory with no call, or through another queue. */
static void observe(const struct gpu *gpu, hsa_queue_t *other, hsa_signal_t signal,
                    const char *how) {
  if (strcmp(how, "wait") == 0) {
    await(signal);
  } else if (strcmp(how, "poll") == 0) {
    volatile hsa_signal_value_t *value = NULL;
    SUCCEEDS(hsa_amd_signal_value_pointer(signal, &value));
    while (LOAD_ACQUIRE(*value))
      usleep(100);
  } else {
    barrier(other, signal, gpu->signal);
    await(gpu->signal);
  }
}

/* signalled kernels|copies each|shared wait|poll|queue: all with the handlers blocked. */
SCENARIO(signalled) {
  struct gpu gpu = gpu_open_with_deadline(64);
  hsa_queue_t *other = new_hsa_queue(&gpu, 64);
  struct kernel alpha = find_kernel(&gpu, "alpha.kd");
  char *host = gpu_allocate(&gpu, gpu.host_pool, BYTES);
  char *device = gpu_allocate(&gpu, gpu.device_pool, BYTES);
  size_t count = strcmp(arguments[1], "shared") == 0 ? 1 : COMMANDS;
  uint64_t attributes = strcmp(arguments[2], "poll") == 0 ? HSA_AMD_SIGNAL_AMD_GPU_ONLY : 0;
  hsa_signal_t signals[COMMANDS];
  for (size_t at = 0; at < count; at++)
    SUCCEEDS(hsa_amd_signal_create(count == 1 ? COMMANDS : 1, 0, NULL, attributes, &signals[at]));
  block_handlers();
  for (size_t at = 0; at < COMMANDS; at++) {
    if (strcmp(arguments[0], "kernels") == 0)
      dispatch_batch(gpu.queue, alpha, 1, signals[at % count]);
    else
      SUCCEEDS(hsa_amd_memory_async_copy(device, gpu.agent, host, gpu.cpu, BYTES, 0, NULL,
                                         signals[at % count]));
  }
  for (size_t at = 0; at < count; at++)
    observe(&gpu, other, signals[at], arguments[2]);
  sem_post(&released);
  SUCCEEDS(hsa_queue_destroy(other));
  gpu_close(&gpu);
}
