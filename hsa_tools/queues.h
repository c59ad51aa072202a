/* Queues. The program gets an intercept queue: a ring of its own, whose packets the runtime hands
 * to the collector on their way to the hardware's ring. */
#pragma once

#include "hsa_tools/executables.h"
#include "hsa_tools/handles.h"
#include "hsa_tools/submitters.h"
#include "hsa_tools/tracker.h"

enum { NEAR_PACKETS = 16 };

/* Used again and never freed, so the list of them needs no lock. */
struct intercepted_queue {
  struct intercepted_queue *next;
  bool is_taken;
  bool is_open;
  bool is_being_fed; /* by the worker, so it must not be destroyed yet */

  hsa_queue_t *handle;
  uint64_t id;
  uint64_t expiry;                   /* of its description */
  uint64_t slots_per_packet;         /* the most that one of the program's packets becomes */
  struct serial_queue *serial_queue; /* NULL unless its GPU counts */
  bool program_wants_times;
  struct tracked_list list;

  /* For queue_indices.c. */
  uint64_t reserved;            /* the write index, as the program sees it */
  uint64_t limit;               /* packets before this index can safely go to the runtime */
  struct submitter *submitters; /* by index, for two laps of the ring */
  struct submitter near_submitters[NEAR_PACKETS]; /* in their place, for packets that come soon */

  /* For packets.c, which the runtime runs on one thread at a time. */
  const hsa_queue_t *hardware; /* NULL until the runtime has named it; before ROCm 6.0, for good */
  uint64_t written;            /* to the hardware */
  uint64_t handled; /* the program's packets before this index need no submitter any more */
  uint64_t known_room;
  struct kernel_cache kernels;
};

extern HIDDEN struct intercepted_queue *all_queues;
/* By a queue's address, and by its doorbell. */
extern HIDDEN struct handles queues_by_handle;

static inline struct intercepted_queue *queue_find(const hsa_queue_t *handle) {
  return handles_get(&queues_by_handle, (uintptr_t)handle);
}

static inline struct submitter *far_submitter(const struct intercepted_queue *queue,
                                              uint64_t index) {
  return &queue->submitters[index & (2ULL * queue->handle->size - 1)];
}

/* Without a backlog the large array stays untouched, which spares the cache and its page faults. */
static inline struct submitter *queue_place_for_submitter(struct intercepted_queue *queue,
                                                          uint64_t index) {
  bool is_near = index - LOAD_ACQUIRE(queue->handled) < NEAR_PACKETS;
  return is_near ? &queue->near_submitters[index % NEAR_PACKETS] : far_submitter(queue, index);
}

static inline const struct submitter *queue_submitter(const struct intercepted_queue *queue,
                                                      uint64_t index) {
  const struct submitter *near = &queue->near_submitters[index % NEAR_PACKETS];
  return LOAD_ACQUIRE(near->index) == index + 1 ? near : far_submitter(queue, index);
}

struct queue_request {
  hsa_agent_t agent;
  uint32_t size;
  hsa_queue_type32_t type;
  void (*callback)(hsa_status_t, hsa_queue_t *, void *);
  void *data;
  uint32_t private_bytes;
  uint32_t group_bytes;
};

/* Makes an intercept queue and records its packets. */
hsa_status_t queue_open(const struct queue_request *request, hsa_queue_t **handle);
/* As the program would have made it, through any earlier tool. */
hsa_status_t queue_open_plain(const struct queue_request *request, hsa_queue_t **handle);
/* Records a queue that an earlier tool has made. Returns false if it is no intercept queue. */
bool queue_share(hsa_agent_t agent, hsa_queue_t *handle);
hsa_status_t queue_destroy(hsa_queue_t *handle);
/* For an idle queue that cannot be destroyed. */
void queue_abandon(const hsa_queue_t *handle);

extern const struct hook queue_hooks[];

void queues_stop(void);
