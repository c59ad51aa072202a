/* Scenarios that check the stand-in for the driver itself. */
#include "tests/hsa/programs/rig.h"

enum { BUFFER_BYTES = 3 << 20, ROW_BYTES = 256 };

static void *allocate(hsa_amd_memory_pool_t pool, const struct gpu *gpu, size_t size) {
  void *memory = NULL;
  SUCCEEDS(hsa_amd_memory_pool_allocate(pool, size, 0, &memory));
  SUCCEEDS(hsa_amd_agents_allow_access(1, &gpu->agent, NULL, memory));
  return memory;
}

/* The packet's header is in its first word. */
static void send(hsa_queue_t *queue, const uint64_t packet[8]) {
  uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
  uint64_t *slot = (uint64_t *)queue->base_address + index % queue->size * 8;
  memcpy(slot + 1, packet + 1, 7 * sizeof *slot);
  STORE_RELEASE(*slot, packet[0]);
  hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)index);
}

/* Kernels with grids of 1, 2 and 3 stand before, between and behind two kinds of barrier. */
SCENARIO(device_orders) {
  struct gpu gpu = gpu_open(0, 64);
  hsa_signal_t never = new_signal();
  hsa_signal_t gate = new_signal();
  uint64_t *cell = allocate(gpu.host_pool, &gpu, 4096);
  const uint64_t barriers[][8] = {
      {HSA_PACKET_TYPE_BARRIER_OR, never.handle, gate.handle},
      {2 << 16, gate.handle, 4, 0xf, HSA_SIGNAL_CONDITION_EQ},
  };
  *cell = 0;
  for (uint64_t step = 1; step <= 3; step++) {
    uint64_t *values = cell + 8 * step;
    memcpy(values, (uint64_t[]){0x5354414e44494e21, (uintptr_t)cell, step}, 3 * sizeof *values);
    send(gpu.queue, (uint64_t[8]){HSA_PACKET_TYPE_KERNEL_DISPATCH,
                                  step << 32, [5] = (uintptr_t)values, [7] = gpu.signal.handle});
    if (step < 3)
      send(gpu.queue, barriers[step - 1]);
  }
  for (size_t at = 0; at < 3; at++) {
    await(gpu.signal);
    usleep(20000);
    printf("cell %lu\n", *cell);
    hsa_signal_store_screlease(gate, at ? 0x14 : 0);
  }
  SUCCEEDS(hsa_amd_queue_set_priority(gpu.queue, HSA_AMD_QUEUE_PRIORITY_HIGH));
  SUCCEEDS(hsa_amd_queue_cu_set_mask(gpu.queue, 64, (uint32_t[]){3, 1}));
}

/* device_meets FIRST-WORD */
SCENARIO(device_meets) {
  struct gpu gpu = gpu_open(0, 64);
  send(gpu.queue, (uint64_t[8]){(uint64_t)number(arguments[0]), [7] = gpu.signal.handle});
  await(gpu.signal);
}

/* device_copies GPU: from locked memory to the GPU, and part of that back as a rectangle. */
SCENARIO(device_copies) {
  static _Alignas(4096) unsigned char host[2][BUFFER_BYTES];
  struct gpu gpu = gpu_open((size_t)number(arguments[0]), 64);
  void *device = allocate(gpu.device_pool, &gpu, BUFFER_BYTES);
  void *locked[2];
  for (size_t at = 0; at < BUFFER_BYTES; at++)
    host[0][at] = (unsigned char)(at % 251 + 1);
  for (size_t at = 0; at < 2; at++)
    SUCCEEDS(hsa_amd_memory_lock(host[at], BUFFER_BYTES, &gpu.agent, 1, &locked[at]));
  SUCCEEDS(hsa_amd_memory_async_copy(device, gpu.agent, locked[0], gpu.cpu, BUFFER_BYTES, 0, NULL,
                                     gpu.signal));
  await(gpu.signal);
  hsa_pitched_ptr_t from = {device, ROW_BYTES, 16UL * ROW_BYTES};
  hsa_pitched_ptr_t to = {locked[1], ROW_BYTES, 16UL * ROW_BYTES};
  hsa_dim3_t corner = {5, 2, 1};
  SUCCEEDS(hsa_amd_memory_async_copy_rect(&to, &corner, &from, &corner, &(hsa_dim3_t){10, 3, 2},
                                          gpu.agent, hsaDeviceToHost, 0, NULL, gpu.signal));
  await(gpu.signal);
  size_t arrived = 0;
  for (size_t at = 0; at < BUFFER_BYTES; at++) {
    OK(host[1][at] && host[1][at] != host[0][at]);
    arrived += host[1][at] != 0;
  }
  printf("arrived %zu\nelsewhere %d\n", arrived, locked[0] != host[0]);
}

SCENARIO(device_fills_up) {
  struct gpu gpu = gpu_open(0, 64);
  size_t most = 3UL << 30;
  void *second = NULL;
  void *first = allocate(gpu.device_pool, &gpu, most);
  OK(hsa_amd_memory_pool_allocate(gpu.device_pool, most, 0, &second) == HSA_STATUS_SUCCESS);
  SUCCEEDS(hsa_amd_memory_pool_free(first));
  allocate(gpu.device_pool, &gpu, most);
}
