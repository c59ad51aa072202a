#include "tests/hsa/programs/packets.h"

#include "base/environment.h"

struct gpu gpu_open_with_deadline(uint32_t slots) {
  alarm((unsigned)number(variable_or("PATIENCE", "60")));
  return gpu_open(0, slots);
}

uint64_t reserve(hsa_queue_t *queue, uint32_t count) {
  uint64_t index = hsa_queue_add_write_index_relaxed(queue, count);
  while (index + count - hsa_queue_load_read_index_scacquire(queue) > queue->size)
    usleep(10);
  return index;
}

void publish(hsa_queue_t *queue, uint64_t index, const union any_packet *packets, uint32_t count) {
  for (uint32_t at = count; at--;) {
    uint16_t *header =
        &((union any_packet *)queue->base_address)[(index + at) % queue->size].header;
    memcpy(header + 1, (const uint16_t *)&packets[at] + 1, sizeof *packets - sizeof *header);
    STORE_RELEASE(*header, packets[at].header);
  }
  hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)(index + count - 1));
}

void dispatch_batch(hsa_queue_t *queue, struct kernel kernel, uint32_t count, hsa_signal_t done) {
  union any_packet *packets = calloc(count, sizeof *packets);
  uint64_t index = reserve(queue, count);
  for (uint32_t at = 0; at < count; at++)
    packets[at].dispatch = (hsa_kernel_dispatch_packet_t){
        .header = HSA_PACKET_TYPE_KERNEL_DISPATCH | 1 << HSA_PACKET_HEADER_BARRIER,
        .setup = 1,
        .workgroup_size_x = GROUP,
        .workgroup_size_y = 1,
        .workgroup_size_z = 1,
        .grid_size_x = (uint32_t)index + at + 1,
        .grid_size_y = 1,
        .grid_size_z = 1,
        .group_segment_size = kernel.shared_bytes,
        .kernel_object = kernel.object,
        .completion_signal = done};
  publish(queue, index, packets, count);
  free(packets);
}

void drain(const struct gpu *gpu, hsa_queue_t *queue) {
  barrier(queue, NO_SIGNAL, gpu->signal);
  await(gpu->signal);
}

void *gpu_allocate(const struct gpu *gpu, hsa_amd_memory_pool_t pool, size_t bytes) {
  void *memory = NULL;
  SUCCEEDS(hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory));
  SUCCEEDS(hsa_amd_agents_allow_access(1, &gpu->agent, NULL, memory));
  return memory;
}
