/* Each queue is a thread that polls its doorbell. */
#include "tests/hsa/thunk/thunk.h"

#include <hsa/amd_hsa_queue.h>
#include <pthread.h>
#include <stddef.h>

enum { REFUSED_RING_BYTES = 128 * 64 };

struct queue {
  struct ring ring;
  pthread_t thread;
};

HSAKMT_STATUS hsaKmtCreateQueue(HSAuint32 node, HSA_QUEUE_TYPE type, HSAuint32 share,
                                HSA_QUEUE_PRIORITY priority, void *bytes, HSAuint64 size,
                                HsaEvent *event, HsaQueueResource *resource) {
  static bool refused;
  bool computes = type == HSA_QUEUE_COMPUTE_AQL;
  if (fault("refuse-queue") && computes && size == REFUSED_RING_BYTES && !EXCHANGE(refused, true))
    return HSAKMT_STATUS_NO_MEMORY;
  struct queue *queue = calloc(1, sizeof *queue);
  queue->ring = (struct ring){
      .bytes = bytes, .size = size, .node = node, .doorbell = computes ? UINT64_MAX : 0};
  if (computes) {
    queue->ring.descriptor =
        (char *)resource->Queue_read_ptr_aql - offsetof(amd_queue_t, read_dispatch_id);
  } else {
    resource->Queue_read_ptr_aql = &queue->ring.read;
    resource->Queue_write_ptr_aql = &queue->ring.write;
  }
  resource->Queue_DoorBell_aql = &queue->ring.doorbell;
  resource->QueueId = (uintptr_t)queue;
  pthread_create(&queue->thread, NULL, computes ? run_compute_queue : run_copy_engine,
                 &queue->ring);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtDestroyQueue(HSA_QUEUEID id) {
  struct queue *queue = at_address(id);
  STORE_RELEASE(queue->ring.stopping, true);
  pthread_join(queue->thread, NULL);
  free(queue);
  return HSAKMT_STATUS_SUCCESS;
}
