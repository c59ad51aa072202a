/* hsa_amd_counted_queue_acquire and _release: handles that share a few hardware queues. */
#include "base/environment.h"
#include "tests/hsa/newer/mock.h"

#include <stdlib.h>

enum { MOST_POOLED = 32 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue *pool[MOST_POOLED];
static size_t pooled;

static hsa_status_t choose(hsa_agent_t agent, hsa_amd_queue_priority_t priority,
                           queue_callback *callback, void *data, struct queue **chosen) {
  long allowed = strtol(variable_or("GPU_MAX_HW_QUEUES", "4"), NULL, 10);
  for (size_t at = 0; at < pooled; at++) {
    if (pool[at]->agent.handle == agent.handle && pool[at]->priority == priority) {
      allowed--;
      if (!*chosen || pool[at]->users < (*chosen)->users)
        *chosen = pool[at];
    }
  }
  if (*chosen && allowed <= 0)
    return HSA_STATUS_SUCCESS;
  if (pooled == MOST_POOLED)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  uint32_t slots = (uint32_t)strtoul(variable_or("HSA_COUNTED_QUEUE_SIZE", "16384"), NULL, 10);
  hsa_status_t status = hardware_create(POOLED, agent, slots, callback, data, chosen);
  if (status != HSA_STATUS_SUCCESS)
    return status;
  pool[pooled++] = *chosen;
  return queue_set_priority((*chosen)->handle, priority);
}

hsa_status_t counted_acquire(hsa_agent_t agent, hsa_queue_type_t type,
                             hsa_amd_queue_priority_t priority, queue_callback *callback,
                             void *data, uint64_t flags, hsa_queue_t **handle) {
  (void)flags;
  if (!handle || priority > HSA_AMD_QUEUE_PRIORITY_HIGH)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (type != HSA_QUEUE_TYPE_MULTI)
    return HSA_STATUS_ERROR_INVALID_QUEUE_CREATION;
  struct queue *hardware = NULL;
  pthread_mutex_lock(&lock);
  hsa_status_t status = choose(agent, priority, callback, data, &hardware);
  if (status == HSA_STATUS_SUCCESS) {
    hardware->users++;
    struct queue *queue = queue_new(COUNTED_HANDLE, agent, hardware);
    *handle = queue_publish(queue, &queue->shown.hsa_queue);
  }
  pthread_mutex_unlock(&lock);
  return status;
}

hsa_status_t counted_release(hsa_queue_t *handle) {
  struct queue *queue = queue_find(handle);
  if (!queue || queue->kind != COUNTED_HANDLE)
    return handle ? HSA_STATUS_ERROR : HSA_STATUS_ERROR_INVALID_ARGUMENT;
  pthread_mutex_lock(&lock);
  queue->hardware->users--;
  pthread_mutex_unlock(&lock);
  queue_free(queue);
  return HSA_STATUS_SUCCESS;
}

void counted_stop(void) {
  while (pooled)
    hardware_destroy(pool[--pooled]);
}
