/* Intercept queues as ROCm 7.2.4 has them, with their faults. */
#include "tests/hsa/newer/mock.h"

#include <stdlib.h>
#include <string.h>

enum { STAGING_SLOTS = 256, MOST_HANDLERS = 8, MOST_ASIDE = 1 << 16, FEWEST_SLOTS = 3 };
#define ASLEEP INT64_MAX

struct interception {
  struct {
    packet_handler *function;
    void *data;
  } handlers[MOST_HANDLERS];
  size_t handler_count;
  uint64_t retry_at; /* where the last retry barrier is in the hardware queue */
  bool closing;
  size_t aside_count;
  union any_packet aside[MOST_ASIDE];
  union any_packet staging[STAGING_SLOTS];
  union any_packet ring[];
};

/* The batch that this thread is handing over. */
static _Thread_local struct {
  struct queue *queue;
  size_t handlers_left;
} current;

static void put(struct queue *hardware, union any_packet packet) {
  uint64_t index = __sync_fetch_and_add(&indices_of(hardware)->write_dispatch_id, 1);
  uint16_t *header = &slot_of(hardware, index)->header;
  hardware_translate(&packet);
  memcpy(header + 1, (char *)&packet + sizeof *header, sizeof packet - sizeof *header);
  STORE_RELEASE(*header, packet.header);
}

/* Takes all the packets or none, unless they could never fit at once. Returns how many. If some are
 * left, a barrier in front will wake the runtime's handler thread to try again. */
static size_t submit(struct queue *queue, const union any_packet *packets, size_t count) {
  struct queue *hardware = queue->hardware;
  const amd_queue_t *indices = indices_of(hardware);
  size_t wanted = 0;
  for (size_t at = 0; at < count; at++)
    wanted += !has_format(&packets[at], FORMAT_MARKER);
  uint64_t write = LOAD_ACQUIRE(indices->write_dispatch_id);
  uint64_t read = LOAD_ACQUIRE(indices->read_dispatch_id);
  uint64_t room = hardware->handle->size - (write - read);
  bool will_retry = queue->interception->retry_at > read;
  if (!will_retry && !room && wanted)
    die("no slot is left for the retry barrier");
  room -= !will_retry && room;
  size_t allowed = wanted >= hardware->handle->size ? room : wanted <= room ? wanted : 0;
  if (allowed < wanted && !will_retry) {
    put(hardware,
        (union any_packet){
            .barrier = {.header = HSA_PACKET_TYPE_BARRIER_AND | 1 << HSA_PACKET_HEADER_BARRIER,
                        .completion_signal = queue->handle->doorbell_signal}});
    queue->interception->retry_at = write++;
  }
  uint64_t end = write + allowed;
  size_t taken = 0;
  for (; taken < count; taken++) {
    if (has_format(&packets[taken], FORMAT_MARKER)) {
      packets[taken].marker.callback(&packets[taken].marker, hardware->handle, write);
    } else if (write < end) {
      put(hardware, packets[taken]);
      write++;
    } else {
      break;
    }
  }
  hardware_ring(hardware, write - 1);
  return taken;
}

static void submit_or_put_aside(struct queue *queue, const union any_packet *packets,
                                size_t count) {
  struct interception *state = queue->interception;
  /* The real one fails an assertion, or lets these overtake. */
  if (state->aside_count && count)
    die("a write while packets are put aside");
  size_t taken = submit(queue, packets, count);
  if (count - taken > MOST_ASIDE)
    die("more packets are put aside than the mock can hold");
  if (taken < count) {
    state->aside_count = count - taken;
    memcpy(state->aside, packets + taken, state->aside_count * sizeof *packets);
  }
}

/* The handler that was registered last comes first. */
static void pass_on(const void *packets, uint64_t count) {
  struct queue *queue = current.queue;
  if (!queue)
    die("a writer was called outside its handler");
  if (!current.handlers_left) {
    submit_or_put_aside(queue, packets, count);
    return;
  }
  size_t at = --current.handlers_left;
  queue->interception->handlers[at].function(packets, count, queue->next,
                                             queue->interception->handlers[at].data, pass_on);
  current.handlers_left++;
}

static void hand_over(struct queue *queue) {
  struct interception *state = queue->interception;
  uint32_t size = queue->handle->size;
  uint64_t most = MIN(LOAD_ACQUIRE(queue->shown.write_dispatch_id) - queue->next, size);
  size_t count = 0;
  while (count < most && type_of(slot_of(queue, queue->next + count)) != HSA_PACKET_TYPE_INVALID)
    count++;
  if (!count)
    return;
  bool wraps = queue->next % size + count > size;
  if (wraps && count > STAGING_SLOTS)
    die("a batch that wraps round the ring overran the staging buffer");
  for (size_t at = 0; wraps && at < count; at++)
    state->staging[at] = *slot_of(queue, queue->next + at);
  current.queue = queue;
  current.handlers_left = state->handler_count;
  pass_on(wraps ? state->staging : slot_of(queue, queue->next), count);
  current.queue = NULL;
  while (count--)
    STORE_RELEASE(slot_of(queue, queue->next++)->header, HSA_PACKET_TYPE_INVALID);
  STORE_RELEASE(queue->shown.read_dispatch_id, queue->next);
}

void intercept_ring(struct queue *queue) {
  struct interception *state = queue->interception;
  /* From inside a handler, of any queue, it is left to the runtime's handler thread. */
  if (current.queue) {
    OLD(hsa_signal_store_screlease)(queue->handle->doorbell_signal, 1);
    return;
  }
  pthread_mutex_lock(&queue->lock);
  if (state->aside_count) {
    size_t taken = submit(queue, state->aside, state->aside_count);
    state->aside_count -= taken;
    memmove(state->aside, state->aside + taken, state->aside_count * sizeof *state->aside);
  }
  if (!state->aside_count)
    hand_over(queue);
  pthread_mutex_unlock(&queue->lock);
}

static bool on_wake(hsa_signal_value_t value, void *context) {
  (void)value;
  struct queue *queue = context;
  hsa_signal_t doorbell = queue->handle->doorbell_signal;
  OLD(hsa_signal_store_screlease)(doorbell, ASLEEP);
  if (LOAD_ACQUIRE(queue->interception->closing)) {
    STORE_RELEASE(queue->users, 0);
    return false;
  }
  intercept_ring(queue);
  return true;
}

hsa_status_t intercept_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                              queue_callback *callback, void *data, uint32_t private_bytes,
                              uint32_t group_bytes, hsa_queue_t **handle) {
  if (!handle || size < FEWEST_SLOTS)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  hsa_queue_t *plain = NULL;
  hsa_status_t status =
      newer_plain_create(agent, size, type, callback, data, private_bytes, group_bytes, &plain);
  if (status != HSA_STATUS_SUCCESS)
    return status;
  struct queue *queue = queue_new(INTERCEPT, agent, queue_find(plain));
  queue->interception =
      calloc(1, sizeof *queue->interception + plain->size * sizeof(union any_packet));
  for (size_t at = 0; at < plain->size; at++)
    queue->interception->ring[at].header = HSA_PACKET_TYPE_INVALID;
  hsa_queue_t *shown = &queue->shown.hsa_queue;
  shown->base_address = queue->interception->ring;
  queue->users = 1; /* on_wake */
  OLD(hsa_signal_create)(ASLEEP, 0, NULL, &shown->doorbell_signal);
  *handle = queue_publish(queue, shown);
  return OLD(hsa_amd_signal_async_handler)(shown->doorbell_signal, HSA_SIGNAL_CONDITION_NE, ASLEEP,
                                           on_wake, queue);
}

hsa_status_t intercept_register(hsa_queue_t *handle, packet_handler *handler, void *data) {
  struct queue *queue = queue_find(handle);
  if (!handler)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!queue || queue->kind != INTERCEPT)
    return HSA_STATUS_ERROR_INVALID_QUEUE;
  struct interception *state = queue->interception;
  if (state->handler_count == MOST_HANDLERS)
    die("too many handlers");
  state->handlers[state->handler_count].function = handler;
  state->handlers[state->handler_count++].data = data;
  return HSA_STATUS_SUCCESS;
}

/* Like the real one, it waits for the runtime's handler thread. */
void intercept_destroy(struct queue *queue) {
  if (queue->hardware->kind == COOPERATIVE)
    die("an intercept queue took the cooperative queue with it");
  hsa_signal_t doorbell = queue->handle->doorbell_signal;
  STORE_RELEASE(queue->interception->closing, true);
  OLD(hsa_signal_store_screlease)(doorbell, 1);
  while (LOAD_ACQUIRE(queue->users))
    sched_yield();
  hardware_destroy(queue->hardware);
  queue_free(queue);
  OLD(hsa_signal_destroy)(doorbell);
}
