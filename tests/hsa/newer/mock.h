/* What the parts of the mock share. */
#pragma once

#include "tests/hsa/newer/newer.h"

#include <hsa/amd_hsa_queue.h>
#include <pthread.h>

/* The slots of ROCm 5.2 whose functions the mock calls. The AMD table follows the core one. */
enum {
  CORE_SLOTS = 125,
  OLD_hsa_queue_create = CORE_hsa_queue_create,
  OLD_hsa_queue_destroy = 9,
  OLD_hsa_queue_inactivate = 10,
  OLD_hsa_signal_create = 37,
  OLD_hsa_signal_destroy = 38,
  OLD_hsa_signal_store_relaxed = 41,
  OLD_hsa_signal_store_screlease = 42,
  OLD_hsa_signal_wait_scacquire = 44,
  OLD_hsa_amd_profiling_set_profiler_enabled = CORE_SLOTS + 2,
  OLD_hsa_amd_signal_async_handler = CORE_SLOTS + 7,
  OLD_hsa_amd_queue_cu_set_mask = CORE_SLOTS + 10,
  OLD_hsa_amd_memory_async_copy = CORE_SLOTS + 15,
  OLD_hsa_amd_queue_set_priority = CORE_SLOTS + 37,
  OLD_hsa_amd_queue_cu_get_mask = CORE_SLOTS + 47,
};
extern any_function old_functions[];
#define OLD(name) ((__typeof__(name) *)old_functions[OLD_##name])

/* Aborts, where the real runtime would fail an assertion or corrupt its memory. */
_Noreturn void die(const char *why);

/* The first three are hardware queues. */
enum kind { PLAIN, COOPERATIVE, POOLED, COUNTED_HANDLE, INTERCEPT, SDMA };

struct queue {
  amd_queue_t shown; /* what the handle points to, unless this is a hardware queue */
  enum kind kind;
  hsa_queue_t *handle;
  struct queue *hardware; /* itself, the one underneath, or NULL for SDMA */
  hsa_agent_t agent;
  hsa_amd_queue_priority_t priority;
  unsigned users;
  pthread_mutex_t lock; /* held while its doorbell rings */
  uint64_t next;        /* the first packet that no doorbell has dealt with */
  struct interception *interception;
};

/* queues.c */
struct queue *queue_new(enum kind kind, hsa_agent_t agent, struct queue *hardware);
/* Makes it one that can be found, and returns its handle. */
hsa_queue_t *queue_publish(struct queue *queue, hsa_queue_t *handle);
struct queue *queue_find(const hsa_queue_t *handle);
void queue_free(struct queue *queue);
hsa_status_t queue_destroy(hsa_queue_t *handle);
hsa_status_t queue_set_priority(hsa_queue_t *handle, hsa_amd_queue_priority_t priority);
hsa_status_t queue_set_mask(const hsa_queue_t *handle, uint32_t bits, const uint32_t *mask);
void queues_install(struct table *core, struct table *amd);

/* hardware.c */
hsa_status_t hardware_create(enum kind kind, hsa_agent_t agent, uint32_t size,
                             queue_callback *callback, void *data, struct queue **queue);
void hardware_destroy(struct queue *queue);
void hardware_translate(union any_packet *packet);
void hardware_ring(struct queue *queue, uint64_t index);
void hardware_stop(void);

/* intercept.c */
void intercept_ring(struct queue *queue);
void intercept_destroy(struct queue *queue);

void counted_stop(void);
void copies_stop(void);

static inline amd_queue_t *indices_of(const struct queue *queue) {
  return (amd_queue_t *)queue->handle;
}

static inline union any_packet *slot_of(const struct queue *queue, uint64_t index) {
  return (union any_packet *)queue->handle->base_address + index % queue->handle->size;
}

static inline unsigned type_of(const union any_packet *packet) {
  return LOAD_ACQUIRE(packet->header) & 0xffU;
}

static inline bool has_format(const union any_packet *packet, unsigned format) {
  return type_of(packet) == HSA_PACKET_TYPE_VENDOR_SPECIFIC && packet->marker.format == format;
}
