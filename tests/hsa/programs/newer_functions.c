/* The functions and packets that came after ROCm 5.2. Lines that start with "result" must not
 * depend on whether a tool is loaded. */
#include "tests/hsa/programs/packets.h"

#define SHOW(call) printf("result %s = %#x\n", #call, (unsigned)(call))

enum { PACKET = sizeof(union any_packet) };

/* Runs three kernels, with profiling on as in HIP. */
static void use(const struct gpu *gpu, hsa_queue_t *queue) {
  uint32_t mask = 0;
  SUCCEEDS(hsa_amd_profiling_set_profiler_enabled(queue, true));
  SUCCEEDS(hsa_amd_queue_cu_get_mask(queue, 32, &mask));
  printf("result queue %u %u %#x\n", queue->size, newer_priority(queue), mask);
  dispatch_batch(queue, find_kernel(gpu, "alpha.kd"), 3, NO_SIGNAL);
  drain(gpu, queue);
}

SCENARIO(queue_settings) {
  struct gpu gpu = gpu_open_with_deadline(64);
  SUCCEEDS(hsa_amd_queue_set_priority(gpu.queue, HSA_AMD_QUEUE_PRIORITY_HIGH));
  SUCCEEDS(hsa_amd_queue_cu_set_mask(gpu.queue, 32, &(uint32_t){0xf0}));
  use(&gpu, gpu.queue);
  gpu_close(&gpu);
}

static void create_and_use(const struct gpu *gpu, struct descriptor *wishes, uint32_t count) {
  printf("result created %#x\n", NEWER(described_create)(gpu->agent, wishes, count));
  for (struct descriptor *wish = wishes; wish < wishes + count; wish++) {
    if (!wish->queue) {
      puts("result refused");
      continue;
    }
    if (wish->engine == ENGINE_COMPUTE)
      use(gpu, wish->queue);
    else
      printf("result sdma %u\n", wish->queue->size);
    SUCCEEDS(hsa_queue_destroy(wish->queue));
  }
}

SCENARIO(described_queues) {
  struct gpu gpu = gpu_open_with_deadline(64);
  const uint32_t mask = 0xf0;
  const struct descriptor usual = {
      .version = 1, .bytes = 64 * PACKET, .priority = HSA_AMD_QUEUE_PRIORITY_NORMAL};
  struct descriptor good[] = {usual, usual, usual};
  good[1].engine = ENGINE_SDMA;
  good[2].bytes = 256 * PACKET;
  good[2].priority = HSA_AMD_QUEUE_PRIORITY_HIGH;
  good[2].compute.mask = &mask;
  good[2].compute.mask_bits = 32;
  create_and_use(&gpu, good, COUNT_OF(good));

  struct descriptor mixed[] = {usual, usual, usual, usual, usual, usual, usual, usual};
  mixed[0].engine = ENGINE_AIE;
  mixed[1].version = 2;
  mixed[2].bytes++;
  mixed[3].priority = HSA_AMD_QUEUE_PRIORITY_LOW;
  mixed[4].priority = 9;
  mixed[5].compute.mask = &mask;
  mixed[5].compute.mask_bits = 8;
  mixed[6].traffic_class = 1;
  mixed[7].reserved[19] = 1;
  create_and_use(&gpu, mixed, COUNT_OF(mixed));
  SHOW(NEWER(described_create)(gpu.agent, NULL, 1));
  SHOW(NEWER(described_create)(gpu.agent, good, 0));
  gpu_close(&gpu);
}

static hsa_status_t acquire(const struct gpu *gpu, hsa_queue_type_t type, unsigned priority,
                            hsa_queue_t **queue) {
  return NEWER(counted_acquire)(gpu->agent, type, (hsa_amd_queue_priority_t)priority, NULL, NULL, 0,
                                queue);
}

/* Six handles of one priority, which is more than there are hardware queues, and one of another. */
SCENARIO(counted_queues) {
  struct gpu gpu = gpu_open_with_deadline(64);
  hsa_queue_t *queues[7];
  for (size_t at = 0; at < COUNT_OF(queues); at++)
    SUCCEEDS(acquire(&gpu, HSA_QUEUE_TYPE_MULTI,
                     at ? HSA_AMD_QUEUE_PRIORITY_LOW : HSA_AMD_QUEUE_PRIORITY_HIGH, &queues[at]));
  for (size_t at = 0; at < COUNT_OF(queues); at++)
    use(&gpu, queues[at]);
  SHOW(hsa_amd_queue_set_priority(queues[0], HSA_AMD_QUEUE_PRIORITY_LOW));
  SHOW(hsa_amd_queue_cu_set_mask(queues[0], 32, &(uint32_t){1}));
  for (size_t at = 0; at < COUNT_OF(queues); at++)
    SUCCEEDS(NEWER(counted_release)(queues[at]));
  SHOW(acquire(&gpu, HSA_QUEUE_TYPE_COOPERATIVE, 1, queues));
  SHOW(acquire(&gpu, HSA_QUEUE_TYPE_MULTI, 9, queues));
  SHOW(acquire(&gpu, HSA_QUEUE_TYPE_MULTI, 1, NULL));
  SHOW(NEWER(counted_release)(NULL));
  SHOW(NEWER(counted_release)(gpu.queue));
  gpu_close(&gpu);
}

SCENARIO(unheard_of_queue) {
  struct gpu gpu = gpu_open_with_deadline(64);
  hsa_queue_t *queue = NULL;
  SUCCEEDS(NEWER(unheard_of_create)(gpu.agent, 64, &queue));
  use(&gpu, queue);
  SUCCEEDS(hsa_queue_destroy(queue));
  gpu_close(&gpu);
}

/* 1,000 + 200 + 30 bytes go to the device in one batch, and twice 1,230 come back in another. */
SCENARIO(batch_copies) {
  enum { BYTES = 1230, PAGE = 4096 };
  struct gpu gpu = gpu_open_with_deadline(64);
  char *host = gpu_allocate(&gpu, gpu.host_pool, 3UL * PAGE);
  char *device = gpu_allocate(&gpu, gpu.device_pool, PAGE);
  for (size_t at = 0; at < BYTES; at++)
    host[at] = (char)(at % 101);
  const struct copy there[] = {{.version = 1,
                                .done = gpu.signal,
                                .source = host,
                                .source_agent = gpu.cpu,
                                .target = device,
                                .target_agent = gpu.agent,
                                .size = 1000},
                               {.version = 1,
                                .entries = 2,
                                .done = gpu.signal,
                                .sources = (void *[]){host + 1000, host + 1200},
                                .source_agent = gpu.cpu,
                                .targets = (void *[]){device + 1000, device + 1200},
                                .target_agents = (hsa_agent_t[]){gpu.agent, gpu.agent},
                                .sizes = (size_t[]){200, 30}}};
  struct copy back = {.version = 1,
                      .type = COPY_BROADCAST,
                      .entries = 2,
                      .done = new_signal(),
                      .source = device,
                      .source_agent = gpu.agent,
                      .targets = (void *[]){host + PAGE, host + 2L * PAGE},
                      .target_agents = (hsa_agent_t[]){gpu.cpu, gpu.cpu},
                      .size = BYTES};
  hsa_signal_store_relaxed(gpu.signal, COUNT_OF(there));
  SUCCEEDS(NEWER(batch_copy)(there, COUNT_OF(there), 0, NULL));
  SUCCEEDS(NEWER(batch_copy)(&back, 1, 1, &gpu.signal));
  await(back.done);
  OK(memcmp(host, host + PAGE, BYTES));
  OK(memcmp(host, host + 2L * PAGE, BYTES));
  SHOW(hsa_signal_load_scacquire(gpu.signal));
  SHOW(NEWER(batch_copy)(NULL, 1, 0, NULL));
  SHOW(NEWER(batch_copy)(there, 0, 0, NULL));
  back.version = 2;
  SHOW(NEWER(batch_copy)(&back, 1, 0, NULL));
  SHOW(hsa_signal_load_scacquire(back.done));
  gpu_close(&gpu);
}

/* The process is killed as soon as the wait returns. */
SCENARIO(waits_for_all) {
  struct gpu gpu = gpu_open_with_deadline(64);
  hsa_signal_t signals[] = {gpu.signal, NO_SIGNAL, new_signal()};
  hsa_signal_condition_t equal[] = {HSA_SIGNAL_CONDITION_EQ, HSA_SIGNAL_CONDITION_EQ,
                                    HSA_SIGNAL_CONDITION_EQ};
  hsa_signal_value_t zeros[] = {0, 0, 0};
  SHOW(NEWER(wait_all)(3, signals, equal, zeros, 1, HSA_WAIT_STATE_ACTIVE, NULL));
  dispatch_batch(gpu.queue, find_kernel(&gpu, "alpha.kd"), 1, signals[0]);
  dispatch_batch(gpu.queue, find_kernel(&gpu, "alpha.kd"), 1, signals[2]);
  while (NEWER(wait_all)(3, signals, equal, zeros, UINT64_MAX, HSA_WAIT_STATE_BLOCKED, NULL))
    continue;
  end_by("kill");
}

/* vendor_packet FORMAT: laid out as a dispatch of 5 by 3 clusters of 2 by 2 groups of 32 by 2. */
SCENARIO(vendor_packet) {
  struct gpu gpu = gpu_open_with_deadline(64);
  struct kernel beta = find_kernel(&gpu, "beta.kd");
  const union any_packet packet = {.clustered = {.header = 1 << HSA_PACKET_HEADER_BARRIER,
                                                 .format = (uint8_t)number(arguments[0]),
                                                 .setup = 2,
                                                 .group = {32, 2, 1},
                                                 .clusters_x = 5,
                                                 .clusters_y = 3,
                                                 .clusters_z = 1,
                                                 .groups_per_cluster = {2, 2, 1},
                                                 .group_bytes = beta.shared_bytes,
                                                 .kernel = beta.object,
                                                 .done = gpu.signal}};
  publish(gpu.queue, reserve(gpu.queue, 1), &packet, 1);
  await(gpu.signal);
  gpu_close(&gpu);
}
