#include "hsa_tools/queue_indices.h"

#include "hsa_tools/unseen.h"
#include "hsa_tools/worker.h"
#include "recorder/guest.h"

static uint64_t packets_taken(const struct intercepted_queue *queue) {
  return REAL(hsa_queue_load_read_index_scacquire)(queue->handle);
}

static uint64_t runtime_write_index(const struct intercepted_queue *queue) {
  return REAL(hsa_queue_load_write_index_scacquire)(queue->handle);
}

/* Where the runtime does not name the hardware's queue, the packets that have finished show how far
 * it has got. The last of them may still have its slot. */
static uint64_t estimate_used_slots(struct intercepted_queue *queue) {
  bool can_tell = tracker_collect() && LOAD_ACQUIRE(queue->list.in_flight);
  uint64_t finished = LOAD_RELAXED(queue->list.finished);
  return can_tell ? MAX(LOAD_ACQUIRE(queue->written), finished) - finished + 1 : 1;
}

uint64_t queue_room(struct intercepted_queue *queue) {
  const hsa_queue_t *hardware = LOAD_ACQUIRE(queue->hardware);
  uint64_t used = 0;
  if (hardware) {
    uint64_t read = REAL(hsa_queue_load_read_index_scacquire)(hardware);
    used = REAL(hsa_queue_load_write_index_scacquire)(hardware) - read;
  } else {
    used = estimate_used_slots(queue);
  }
  uint64_t usable = queue->handle->size - 1; /* the runtime keeps one for its retries */
  return usable - MIN(used, usable);
}

/* Returns whether the runtime may now see more than before. What fits now will fit later too, so
 * threads that race here need no lock. */
static bool admit(struct intercepted_queue *queue) {
  uint64_t taken = packets_taken(queue);
  uint64_t end_of_lap = (taken | (queue->handle->size - 1)) + 1;
  uint64_t limit = MIN(taken + queue_room(queue) / queue->slots_per_packet, end_of_lap);
  __atomic_store_n(&queue->limit, limit, __ATOMIC_SEQ_CST);
  uint64_t wanted = MIN(__atomic_load_n(&queue->reserved, __ATOMIC_SEQ_CST), limit);
  for (uint64_t now = runtime_write_index(queue), was = 0; now < wanted; now = was)
    if ((was = REAL(hsa_queue_cas_write_index_scacq_screl)(queue->handle, now, wanted)) == now)
      return true;
  return false;
}

/* A packet that is ready and was not admitted. One that is only reserved has a doorbell to come. */
static bool is_waiting_for_room(const struct intercepted_queue *queue) {
  uint64_t next = packets_taken(queue);
  const union packet *ring = queue->handle->base_address;
  return next >= runtime_write_index(queue) && next < LOAD_RELAXED(queue->reserved) &&
         (LOAD_RELAXED(ring[next & (queue->handle->size - 1)].dispatch.header) & 0xffU) !=
             HSA_PACKET_TYPE_INVALID;
}

static bool feed(struct intercepted_queue *queue) {
  bool has_fed = false;
  for (; admit(queue); has_fed = true) {
    hsa_signal_value_t last = (hsa_signal_value_t)runtime_write_index(queue) - 1;
    REAL(hsa_signal_store_screlease)(queue->handle->doorbell_signal, last);
  }
  return has_fed;
}

void queue_feed(struct intercepted_queue *queue) {
  int kept_errno = errno;
  /* With no worker to finish the job, the submitter has to. */
  for (feed(queue); is_waiting_for_room(queue) && !worker_wake(); feed(queue))
    nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
  errno = kept_errno;
}

bool queue_indices_feed_backlogs(void) {
  bool any_left = false;
  for (struct intercepted_queue *queue = LOAD_ACQUIRE(all_queues); queue; queue = queue->next) {
    __atomic_store_n(&queue->is_being_fed, true, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&queue->is_open, __ATOMIC_SEQ_CST) && is_waiting_for_room(queue)) {
      if (feed(queue))
        worker_wake(); /* which keeps its naps short */
      any_left |= is_waiting_for_room(queue);
    }
    STORE_RELEASE(queue->is_being_fed, false);
  }
  return any_left;
}

/* A device, or a program that bypasses the API, moves the runtime's index itself. */
static uint64_t write_index(const struct intercepted_queue *queue, uint64_t reserved) {
  uint64_t of_runtime = runtime_write_index(queue);
  return MAX(reserved, of_runtime);
}

/* Whoever forwards these packets later, they are this thread's and this call's. */
static void claim(struct intercepted_queue *queue, uint64_t first, uint64_t end,
                  const void *caller) {
  struct submitter submitter = submitter_of_packets(caller);
  for (uint64_t index = first; index < MIN(end, first + queue->handle->size); index++)
    submitter_store(queue_place_for_submitter(queue, index), &submitter, index);
  if (end > __atomic_load_n(&queue->limit, __ATOMIC_SEQ_CST) ||
      REAL(hsa_queue_cas_write_index_scacq_screl)(queue->handle, first, end) != first)
    queue_feed(queue);
}

static uint64_t add(struct intercepted_queue *queue, uint64_t count, const void *caller) {
  uint64_t reserved = LOAD_RELAXED(queue->reserved);
  uint64_t first = 0;
  do
    first = write_index(queue, reserved);
  while (!COMPARE_EXCHANGE(queue->reserved, &reserved, first + count));
  claim(queue, first, first + count, caller);
  return first;
}

static uint64_t exchange_if(struct intercepted_queue *queue, uint64_t expected, uint64_t value,
                            const void *caller) {
  uint64_t reserved = LOAD_RELAXED(queue->reserved);
  do {
    uint64_t current = write_index(queue, reserved);
    if (current != expected)
      return current;
  } while (!COMPARE_EXCHANGE(queue->reserved, &reserved, value));
  if (value < runtime_write_index(queue))
    REAL(hsa_queue_store_write_index_screlease)(queue->handle, value);
  else
    claim(queue, expected, value, caller);
  return expected;
}

static void store(struct intercepted_queue *queue, uint64_t value, const void *caller) {
  uint64_t expected = 0;
  for (uint64_t found; (found = exchange_if(queue, expected, value, caller)) != expected;)
    expected = found;
}

/* Extra packets only put the hardware's index ahead, so this never holds a program back early. */
static uint64_t read_index(struct intercepted_queue *queue) {
  queue_feed_backlog(queue);
  uint64_t taken = packets_taken(queue);
  const hsa_queue_t *hardware = LOAD_ACQUIRE(queue->hardware);
  uint64_t read = hardware ? REAL(hsa_queue_load_read_index_scacquire)(hardware) : taken;
  return MIN(taken, read);
}

/* A queue that is written to and is not known has work that goes unrecorded. */
static struct intercepted_queue *find_for_writing(const hsa_queue_t *handle) {
  struct intercepted_queue *queue = queue_find(handle);
  if (UNLIKELY(!queue))
    unseen_queue(handle);
  return queue;
}

#define DEFINE_ADD(name)                                                                           \
  static uint64_t hooked_##name(const hsa_queue_t *handle, uint64_t count) {                       \
    struct intercepted_queue *queue = find_for_writing(handle);                                    \
    return queue ? add(queue, count, CALLER) : REAL(name)(handle, count);                          \
  }

#define DEFINE_CAS(name)                                                                           \
  static uint64_t hooked_##name(const hsa_queue_t *handle, uint64_t expected, uint64_t value) {    \
    struct intercepted_queue *queue = find_for_writing(handle);                                    \
    return queue ? exchange_if(queue, expected, value, CALLER)                                     \
                 : REAL(name)(handle, expected, value);                                            \
  }

#define DEFINE_STORE(name)                                                                         \
  static void hooked_##name(const hsa_queue_t *handle, uint64_t value) {                           \
    struct intercepted_queue *queue = find_for_writing(handle);                                    \
    if (queue)                                                                                     \
      store(queue, value, CALLER);                                                                 \
    else                                                                                           \
      REAL(name)(handle, value);                                                                   \
  }

#define DEFINE_LOAD_WRITE(name)                                                                    \
  static uint64_t hooked_##name(const hsa_queue_t *handle) {                                       \
    const struct intercepted_queue *queue = queue_find(handle);                                    \
    return queue ? write_index(queue, LOAD_ACQUIRE(queue->reserved)) : REAL(name)(handle);         \
  }

#define DEFINE_LOAD_READ(name)                                                                     \
  static uint64_t hooked_##name(const hsa_queue_t *handle) {                                       \
    struct intercepted_queue *queue = queue_find(handle);                                          \
    return queue ? read_index(queue) : REAL(name)(handle);                                         \
  }

#define FOR_EACH_FUNCTION(ADD, CAS, STORE, LOAD_WRITE, LOAD_READ)                                  \
  ADD(hsa_queue_add_write_index_scacq_screl)                                                       \
  ADD(hsa_queue_add_write_index_scacquire)                                                         \
  ADD(hsa_queue_add_write_index_relaxed)                                                           \
  ADD(hsa_queue_add_write_index_screlease)                                                         \
  CAS(hsa_queue_cas_write_index_scacq_screl)                                                       \
  CAS(hsa_queue_cas_write_index_scacquire)                                                         \
  CAS(hsa_queue_cas_write_index_relaxed)                                                           \
  CAS(hsa_queue_cas_write_index_screlease)                                                         \
  STORE(hsa_queue_store_write_index_relaxed)                                                       \
  STORE(hsa_queue_store_write_index_screlease)                                                     \
  LOAD_WRITE(hsa_queue_load_write_index_relaxed)                                                   \
  LOAD_WRITE(hsa_queue_load_write_index_scacquire)                                                 \
  LOAD_READ(hsa_queue_load_read_index_relaxed)                                                     \
  LOAD_READ(hsa_queue_load_read_index_scacquire)

FOR_EACH_FUNCTION(DEFINE_ADD, DEFINE_CAS, DEFINE_STORE, DEFINE_LOAD_WRITE, DEFINE_LOAD_READ)

const struct hook queue_index_hooks[] = {
    FOR_EACH_FUNCTION(HOOKED, HOOKED, HOOKED, HOOKED, HOOKED){0}};
