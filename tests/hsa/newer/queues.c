/* The list of queues, and the functions that take a queue of any kind or its doorbell. */
#include "tests/hsa/newer/mock.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_QUEUES = 64, FIRST_INDEX_SLOT = 11, INFO_AGENT = 0 };

/* A look-up reads only the keys, so another thread may free another queue meanwhile. */
static struct {
  struct queue *queue;
  const hsa_queue_t *handle;
  uint64_t doorbell;
} list[MOST_QUEUES];

struct queue *queue_new(enum kind kind, hsa_agent_t agent, struct queue *hardware) {
  struct queue *queue = aligned_alloc(_Alignof(struct queue), sizeof *queue);
  *queue = (struct queue){.kind = kind,
                          .hardware = kind <= POOLED ? queue : hardware,
                          .agent = agent,
                          .priority = HSA_AMD_QUEUE_PRIORITY_NORMAL,
                          .lock = PTHREAD_MUTEX_INITIALIZER};
  if (hardware)
    queue->shown.hsa_queue = *hardware->handle;
  return queue;
}

hsa_queue_t *queue_publish(struct queue *queue, hsa_queue_t *handle) {
  queue->handle = handle;
  for (size_t at = 0; at < MOST_QUEUES; at++) {
    if (__sync_bool_compare_and_swap(&list[at].queue, NULL, queue)) {
      STORE_RELEASE(list[at].handle, handle);
      if (queue->kind != COUNTED_HANDLE && queue->kind != SDMA)
        STORE_RELEASE(list[at].doorbell, handle->doorbell_signal.handle);
      return handle;
    }
  }
  die("too many queues");
}

struct queue *queue_find(const hsa_queue_t *handle) {
  for (size_t at = 0; handle && at < MOST_QUEUES; at++)
    if (LOAD_ACQUIRE(list[at].handle) == handle)
      return LOAD_ACQUIRE(list[at].queue);
  return NULL;
}

void queue_free(struct queue *queue) {
  for (size_t at = 0; at < MOST_QUEUES; at++) {
    if (LOAD_ACQUIRE(list[at].queue) == queue) {
      STORE_RELEASE(list[at].handle, NULL);
      STORE_RELEASE(list[at].doorbell, 0);
      STORE_RELEASE(list[at].queue, NULL);
    }
  }
  free(queue->interception);
  free(queue);
}

hsa_status_t queue_destroy(hsa_queue_t *handle) {
  struct queue *queue = queue_find(handle);
  if (!queue)
    return OLD(hsa_queue_destroy)(handle);
  if (queue->kind == COUNTED_HANDLE)
    return counted_release(handle);
  if (queue->kind == INTERCEPT)
    intercept_destroy(queue);
  else if (queue->kind == PLAIN)
    hardware_destroy(queue);
  else if (queue->kind == SDMA)
    queue_free(queue);
  return HSA_STATUS_SUCCESS;
}

static void store_signal(hsa_signal_t signal, hsa_signal_value_t value) {
  for (size_t at = 0; signal.handle && at < MOST_QUEUES; at++) {
    if (LOAD_ACQUIRE(list[at].doorbell) == signal.handle) {
      struct queue *queue = LOAD_ACQUIRE(list[at].queue);
      if (queue->kind == INTERCEPT)
        intercept_ring(queue);
      else
        hardware_ring(queue, (uint64_t)value);
      return;
    }
  }
  OLD(hsa_signal_store_screlease)(signal, value);
}

static amd_queue_t *indices(const hsa_queue_t *handle) {
  const struct queue *queue = queue_find(handle);
  return queue && queue->kind == COUNTED_HANDLE ? indices_of(queue->hardware)
                                                : (amd_queue_t *)handle;
}

static uint64_t load_read(const hsa_queue_t *handle) {
  return LOAD_ACQUIRE(indices(handle)->read_dispatch_id);
}

static uint64_t load_write(const hsa_queue_t *handle) {
  return LOAD_ACQUIRE(indices(handle)->write_dispatch_id);
}

static void store_write(const hsa_queue_t *handle, uint64_t value) {
  STORE_RELEASE(indices(handle)->write_dispatch_id, value);
}

static uint64_t swap_write(const hsa_queue_t *handle, uint64_t expected, uint64_t value) {
  return __sync_val_compare_and_swap(&indices(handle)->write_dispatch_id, expected, value);
}

static uint64_t add_write(const hsa_queue_t *handle, uint64_t value) {
  return __sync_fetch_and_add(&indices(handle)->write_dispatch_id, value);
}

/* NULL, which the old runtime refuses, if there is none. */
static hsa_queue_t *underneath(const hsa_queue_t *handle) {
  const struct queue *queue = queue_find(handle);
  return !queue ? (hsa_queue_t *)handle : queue->hardware ? queue->hardware->handle : NULL;
}

static bool is_counted(const hsa_queue_t *handle) {
  const struct queue *queue = queue_find(handle);
  return queue && queue->kind == COUNTED_HANDLE;
}

hsa_status_t queue_set_priority(hsa_queue_t *handle, hsa_amd_queue_priority_t priority) {
  if (is_counted(handle))
    return HSA_STATUS_ERROR_INVALID_QUEUE;
  hsa_status_t status = OLD(hsa_amd_queue_set_priority)(underneath(handle), priority);
  struct queue *hardware = queue_find(underneath(handle));
  if (hardware && status == HSA_STATUS_SUCCESS)
    hardware->priority = priority;
  return status;
}

hsa_amd_queue_priority_t newer_priority(const hsa_queue_t *handle) {
  const struct queue *hardware = queue_find(underneath(handle));
  if (!hardware)
    die("the priority of an unknown queue was asked for");
  return hardware->priority;
}

hsa_status_t queue_set_mask(const hsa_queue_t *handle, uint32_t bits, const uint32_t *mask) {
  return is_counted(handle) ? HSA_STATUS_ERROR_INVALID_QUEUE
                            : OLD(hsa_amd_queue_cu_set_mask)(underneath(handle), bits, mask);
}

static hsa_status_t get_mask(const hsa_queue_t *handle, uint32_t bits, uint32_t *mask) {
  return OLD(hsa_amd_queue_cu_get_mask)(underneath(handle), bits, mask);
}

static hsa_status_t set_profiling(hsa_queue_t *handle, int enable) {
  const struct queue *queue = queue_find(handle);
  return queue && queue->kind == SDMA
             ? HSA_STATUS_SUCCESS
             : OLD(hsa_amd_profiling_set_profiler_enabled)(underneath(handle), enable);
}

static hsa_status_t inactivate(hsa_queue_t *handle) {
  return OLD(hsa_queue_inactivate)(underneath(handle));
}

static hsa_status_t get_info(hsa_queue_t *handle, uint32_t attribute, void *value) {
  const struct queue *queue = queue_find(handle);
  if (!queue)
    return HSA_STATUS_ERROR_INVALID_QUEUE;
  if (attribute != INFO_AGENT)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  memcpy(value, &queue->agent, sizeof queue->agent);
  return HSA_STATUS_SUCCESS;
}

void queues_install(struct table *core, struct table *amd) {
  /* Those that were never destroyed went with the last hsa_shut_down. */
  for (size_t at = 0; at < MOST_QUEUES; at++)
    if (list[at].queue)
      queue_free(list[at].queue);
  /* Each has a slot for each memory order. */
  const struct {
    any_function function;
    size_t orders;
  } index_functions[] = {{(any_function)load_read, 2},
                         {(any_function)load_write, 2},
                         {(any_function)store_write, 2},
                         {(any_function)swap_write, 4},
                         {(any_function)add_write, 4}};
  any_function *slot = &core->slots[FIRST_INDEX_SLOT];
  for (size_t at = 0; at < COUNT_OF(index_functions); at++)
    for (size_t order = 0; order < index_functions[at].orders; order++)
      *slot++ = index_functions[at].function;
  core->slots[OLD_hsa_queue_create] = (any_function)newer_plain_create;
  core->slots[OLD_hsa_queue_destroy] = (any_function)queue_destroy;
  core->slots[OLD_hsa_queue_inactivate] = (any_function)inactivate;
  core->slots[OLD_hsa_signal_store_relaxed] = (any_function)store_signal;
  core->slots[OLD_hsa_signal_store_screlease] = (any_function)store_signal;
  amd->slots[2] = (any_function)set_profiling;
  amd->slots[10] = (any_function)queue_set_mask;
  amd->slots[39] = (any_function)queue_set_priority;
  amd->slots[52] = (any_function)get_mask;
  amd->slots[68] = (any_function)get_info;
}
