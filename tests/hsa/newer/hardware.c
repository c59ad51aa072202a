/* Plain queues of the old runtime, made to look like those of a newer GPU. */
#include "tests/hsa/newer/mock.h"

enum { MOST_GPUS = 8, COOPERATIVE_SLOTS = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue *cooperative[MOST_GPUS];

hsa_status_t hardware_create(enum kind kind, hsa_agent_t agent, uint32_t size,
                             queue_callback *callback, void *data, struct queue **queue) {
  hsa_queue_t *handle = NULL;
  hsa_status_t status = OLD(hsa_queue_create)(agent, size, HSA_QUEUE_TYPE_MULTI, callback, data,
                                              UINT32_MAX, UINT32_MAX, &handle);
  if (status == HSA_STATUS_SUCCESS)
    queue_publish(*queue = queue_new(kind, agent, NULL), handle);
  return status;
}

void hardware_destroy(struct queue *queue) {
  hsa_queue_t *handle = queue->handle;
  queue_free(queue);
  OLD(hsa_queue_destroy)(handle);
}

/* A GPU has one, which all who ask share, whatever size they ask for. */
static hsa_status_t share_cooperative(hsa_agent_t agent, struct queue **queue) {
  hsa_status_t status = HSA_STATUS_SUCCESS;
  pthread_mutex_lock(&lock);
  struct queue **place = cooperative;
  while (*place && (*place)->agent.handle != agent.handle)
    place++;
  if (!*place)
    status = hardware_create(COOPERATIVE, agent, COOPERATIVE_SLOTS, NULL, NULL, place);
  if (*place)
    (*place)->handle->type = HSA_QUEUE_TYPE_COOPERATIVE;
  *queue = *place;
  pthread_mutex_unlock(&lock);
  return status;
}

hsa_status_t newer_plain_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                                queue_callback *callback, void *data, uint32_t private_bytes,
                                uint32_t group_bytes, hsa_queue_t **handle) {
  (void)private_bytes;
  (void)group_bytes;
  if (!handle || !size || size & (size - 1) || type > HSA_QUEUE_TYPE_COOPERATIVE)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  struct queue *queue = NULL;
  hsa_status_t status = type == HSA_QUEUE_TYPE_COOPERATIVE
                            ? share_cooperative(agent, &queue)
                            : hardware_create(PLAIN, agent, size, callback, data, &queue);
  if (queue)
    *handle = queue->handle;
  return status;
}

hsa_status_t unheard_of_create(hsa_agent_t agent, uint32_t size, hsa_queue_t **handle) {
  return newer_plain_create(agent, size, HSA_QUEUE_TYPE_MULTI, NULL, NULL, 0, 0, handle);
}

/* Turns the packets that the stand-in GPU does not know into ones that it does. */
void hardware_translate(union any_packet *packet) {
  if (has_format(packet, FORMAT_UNHEARD_OF)) {
    packet->barrier =
        (hsa_barrier_and_packet_t){.header = packet->header | HSA_PACKET_TYPE_BARRIER_AND,
                                   .completion_signal = packet->barrier.completion_signal};
  } else if (has_format(packet, FORMAT_CLUSTERED)) {
    const struct clustered_dispatch old = packet->clustered;
    if (old.after.handle)
      die("a clustered dispatch with a dependency is not imitated");
    packet->dispatch = (hsa_kernel_dispatch_packet_t){
        .header = old.header | HSA_PACKET_TYPE_KERNEL_DISPATCH,
        .setup = old.setup,
        .workgroup_size_x = old.group[0],
        .workgroup_size_y = old.group[1],
        .workgroup_size_z = old.group[2],
        .grid_size_x = old.clusters_x * old.groups_per_cluster[0] * old.group[0],
        .grid_size_y = (uint32_t)old.clusters_y * old.groups_per_cluster[1] * old.group[1],
        .grid_size_z = (uint32_t)old.clusters_z * old.groups_per_cluster[2] * old.group[2],
        .private_segment_size = old.private_bytes,
        .group_segment_size = old.group_bytes,
        .kernel_object = old.kernel,
        .kernarg_address = old.arguments,
        .completion_signal = old.done};
  }
}

/* The GPU hears only of packets that are valid, and so have been translated. */
void hardware_ring(struct queue *queue, uint64_t index) {
  pthread_mutex_lock(&queue->lock);
  const amd_queue_t *indices = indices_of(queue);
  uint64_t first = queue->next;
  uint64_t end = MIN(MAX(index + 1, LOAD_ACQUIRE(indices->write_dispatch_id)),
                     LOAD_ACQUIRE(indices->read_dispatch_id) + queue->handle->size);
  queue->next = MAX(first, LOAD_ACQUIRE(indices->read_dispatch_id));
  while (queue->next < end && type_of(slot_of(queue, queue->next)) != HSA_PACKET_TYPE_INVALID)
    hardware_translate(slot_of(queue, queue->next++));
  hsa_signal_t doorbell = queue->handle->doorbell_signal;
  if (queue->next > first)
    OLD(hsa_signal_store_screlease)(doorbell, (hsa_signal_value_t)queue->next - 1);
  pthread_mutex_unlock(&queue->lock);
}

void hardware_stop(void) {
  for (struct queue **place = cooperative; *place; place++) {
    /* The old runtime would take it for its own cooperative queue. */
    (*place)->handle->type = HSA_QUEUE_TYPE_MULTI;
    hardware_destroy(*place);
    *place = NULL;
  }
}
