#include "tests/hsa/programs/rig.h"

#include "base/environment.h"

#include <fcntl.h>
#include <sched.h>

struct search {
  struct gpu *gpu;
  size_t gpus_to_skip;
};

static hsa_status_t take_pool(hsa_amd_memory_pool_t pool, void *found) {
  *(hsa_amd_memory_pool_t *)found = pool;
  return HSA_STATUS_INFO_BREAK;
}

static hsa_status_t take_agent(hsa_agent_t agent, void *context) {
  struct search *search = context;
  hsa_device_type_t type = HSA_DEVICE_TYPE_CPU;
  SUCCEEDS(HSA(hsa_agent_get_info)(agent, HSA_AGENT_INFO_DEVICE, &type));
  if (type == HSA_DEVICE_TYPE_CPU)
    search->gpu->cpu = agent;
  else if (!search->gpus_to_skip--)
    search->gpu->agent = agent;
  return HSA_STATUS_SUCCESS;
}

hsa_queue_t *new_hsa_queue(const struct gpu *gpu, uint32_t slots) {
  hsa_queue_t *queue = NULL;
  SUCCEEDS(HSA(hsa_queue_create)(gpu->agent, slots, HSA_QUEUE_TYPE_MULTI, NULL, NULL, UINT32_MAX,
                                 UINT32_MAX, &queue));
  return queue;
}

hsa_signal_t new_signal(void) {
  hsa_signal_t signal = {0};
  SUCCEEDS(HSA(hsa_signal_create)(1, 0, NULL, &signal));
  return signal;
}

static void load_kernels(struct gpu *gpu) {
  int file = open(variable_or("KERNELS", ""), O_RDONLY);
  SUCCEEDS(HSA(hsa_code_object_reader_create_from_file)(file, &gpu->reader));
  SUCCEEDS(HSA(hsa_executable_create_alt)(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
                                          NULL, &gpu->executable));
  SUCCEEDS(HSA(hsa_executable_load_agent_code_object)(gpu->executable, gpu->agent, gpu->reader,
                                                      NULL, NULL));
  SUCCEEDS(HSA(hsa_executable_freeze)(gpu->executable, NULL));
}

struct gpu gpu_open(size_t number, uint32_t slots) {
  struct gpu gpu = {0};
  SUCCEEDS(hsa_init());
  SUCCEEDS(HSA(hsa_iterate_agents)(take_agent, &(struct search){&gpu, number}));
  HSA(hsa_amd_agent_iterate_memory_pools)(gpu.cpu, take_pool, &gpu.host_pool);
  HSA(hsa_amd_agent_iterate_memory_pools)(gpu.agent, take_pool, &gpu.device_pool);
  gpu.queue = new_hsa_queue(&gpu, slots);
  gpu.signal = new_signal();
  load_kernels(&gpu);
  return gpu;
}

void gpu_close(const struct gpu *gpu) {
  SUCCEEDS(HSA(hsa_queue_destroy)(gpu->queue));
  SUCCEEDS(HSA(hsa_signal_destroy)(gpu->signal));
  SUCCEEDS(HSA(hsa_executable_destroy)(gpu->executable));
  SUCCEEDS(HSA(hsa_code_object_reader_destroy)(gpu->reader));
  SUCCEEDS(HSA(hsa_shut_down)());
}

struct kernel find_kernel(const struct gpu *gpu, const char *name) {
  hsa_executable_symbol_t symbol = {0};
  struct kernel kernel = {0};
  SUCCEEDS(HSA(hsa_executable_get_symbol_by_name)(gpu->executable, name, &gpu->agent, &symbol));
  SUCCEEDS(HSA(hsa_executable_symbol_get_info)(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                                               &kernel.object));
  SUCCEEDS(HSA(hsa_executable_symbol_get_info)(
      symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE, &kernel.shared_bytes));
  return kernel;
}

/* The header goes in last, since it hands the packet to the device. */
static void submit(hsa_queue_t *queue, const void *packet, hsa_packet_type_t type) {
  enum { PACKET_BYTES = 64 };
  uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
  while (index - hsa_queue_load_read_index_scacquire(queue) >= queue->size)
    sched_yield();
  uint16_t *header = (uint16_t *)((char *)queue->base_address + index % queue->size * PACKET_BYTES);
  memcpy(header + 1, (const uint16_t *)packet + 1, PACKET_BYTES - sizeof *header);
  STORE_RELEASE(*header, (uint16_t)(type | 1 << HSA_PACKET_HEADER_BARRIER));
  hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)index);
}

void dispatch(hsa_queue_t *queue, struct kernel kernel, uint32_t grid, hsa_signal_t done) {
  hsa_kernel_dispatch_packet_t packet = {.setup = 1,
                                         .workgroup_size_x = GROUP,
                                         .workgroup_size_y = 1,
                                         .workgroup_size_z = 1,
                                         .grid_size_x = grid,
                                         .grid_size_y = 1,
                                         .grid_size_z = 1,
                                         .group_segment_size = kernel.shared_bytes,
                                         .kernel_object = kernel.object,
                                         .reserved2 = (uintptr_t)kernel.meeting,
                                         .reserved0 = kernel.meeting != NULL,
                                         .completion_signal = done};
  submit(queue, &packet, HSA_PACKET_TYPE_KERNEL_DISPATCH);
}

void barrier(hsa_queue_t *queue, hsa_signal_t after, hsa_signal_t done) {
  submit(queue, &(hsa_barrier_and_packet_t){.dep_signal = {after}, .completion_signal = done},
         HSA_PACKET_TYPE_BARRIER_AND);
}

void await(hsa_signal_t signal) {
  while (HSA(hsa_signal_wait_scacquire)(signal, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX,
                                        HSA_WAIT_STATE_BLOCKED) > 0)
    continue;
  hsa_signal_store_relaxed(signal, 1);
}
