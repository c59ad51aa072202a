/* What makes counting kernels, and keeping their code, hard. */
#include "tests/hsa/programs/rig.h"

/* sizes WAVES...: a kernel of each size. Only the last has a signal. */
SCENARIO(sizes) {
  struct gpu gpu = gpu_open(0, 64);
  for (; *arguments; arguments++)
    dispatch(gpu.queue, find_kernel(&gpu, "alpha.kd"), (uint32_t)number(*arguments) * GROUP,
             arguments[1] ? NO_SIGNAL : gpu.signal);
  await(gpu.signal);
  gpu_close(&gpu);
}

/* The kernel that is submitted first waits for the one that is submitted second. */
SCENARIO(crossed_queues) {
  struct gpu gpu = gpu_open(0, 64);
  struct kernel alpha = find_kernel(&gpu, "alpha.kd");
  hsa_queue_t *other = new_hsa_queue(&gpu, 64);
  hsa_signal_t between = new_signal();
  barrier(gpu.queue, between, NO_SIGNAL);
  dispatch(gpu.queue, alpha, 3 * GROUP, gpu.signal);
  dispatch(other, alpha, 5 * GROUP, between);
  await(gpu.signal);
}

/* Four queues of one GPU, all kept busy with kernels of their own size. Two run beta. */
SCENARIO(rival_queues) {
  struct gpu gpu = gpu_open(0, 64);
  hsa_queue_t *queues[4];
  for (size_t at = 0; at < COUNT_OF(queues); at++)
    queues[at] = new_hsa_queue(&gpu, 64);
  hsa_signal_store_relaxed(gpu.signal, 100);
  for (uint32_t at = 0; at < 100; at++)
    dispatch(queues[at % 4], find_kernel(&gpu, at % 2 ? "beta.kd" : "alpha.kd"),
             (1 + at % 4) * GROUP, gpu.signal);
  await(gpu.signal);
  for (size_t at = 0; at < COUNT_OF(queues); at++)
    SUCCEEDS(hsa_queue_destroy(queues[at]));
  gpu_close(&gpu);
}

/* Two kernels that can only finish together, and then an ordinary one. */
SCENARIO(cooperating_kernels) {
  static uint32_t absent = 2;
  struct gpu gpu = gpu_open(0, 64);
  struct kernel alpha = find_kernel(&gpu, "alpha.kd");
  struct kernel meeting = {.object = alpha.object, .meeting = &absent};
  hsa_signal_store_relaxed(gpu.signal, 2);
  dispatch(gpu.queue, meeting, GROUP, gpu.signal);
  dispatch(new_hsa_queue(&gpu, 64), meeting, GROUP, gpu.signal);
  await(gpu.signal);
  dispatch(gpu.queue, alpha, 7 * GROUP, gpu.signal);
  await(gpu.signal);
}

/* A queue is destroyed while its kernel runs. Then an old queue and a new one run a kernel each. */
SCENARIO(abandoned_kernel) {
  static uint32_t absent = 2;
  struct gpu gpu = gpu_open(0, 64);
  struct kernel alpha = find_kernel(&gpu, "alpha.kd");
  hsa_queue_t *doomed = new_hsa_queue(&gpu, 64);
  dispatch(doomed, (struct kernel){.object = alpha.object, .meeting = &absent}, GROUP, NO_SIGNAL);
  while (LOAD_ACQUIRE(absent) == 2)
    usleep(100);
  SUCCEEDS(hsa_queue_destroy(doomed));
  dispatch(gpu.queue, alpha, 2 * GROUP, gpu.signal);
  await(gpu.signal);
  dispatch(new_hsa_queue(&gpu, 64), alpha, 3 * GROUP, gpu.signal);
  await(gpu.signal);
}

/* code_from_memory FILE: loads it, and wipes it before the executable is frozen. */
SCENARIO(code_from_memory) {
  static char bytes[1 << 16];
  struct gpu gpu = gpu_open(0, 64);
  FILE *file = fopen(arguments[0], "r");
  size_t length = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  SUCCEEDS(hsa_code_object_reader_create_from_memory(bytes, length, &gpu.reader));
  SUCCEEDS(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
                                     NULL, &gpu.executable));
  SUCCEEDS(
      hsa_executable_load_agent_code_object(gpu.executable, gpu.agent, gpu.reader, NULL, NULL));
  memset(bytes, 0, length);
  SUCCEEDS(hsa_executable_freeze(gpu.executable, NULL));
}

/* 100 bytes from the runtime's host memory, 200 from locked memory, and 300 and 400 from and to
 * memory that it does not know. */
SCENARIO(host_memories) {
  static _Alignas(4096) char plain[2][4096];
  struct gpu gpu = gpu_open(0, 64);
  void *sources[] = {NULL, NULL, plain[1]};
  void *device = NULL;
  SUCCEEDS(hsa_amd_memory_pool_allocate(gpu.device_pool, 4096, 0, &device));
  SUCCEEDS(hsa_amd_memory_pool_allocate(gpu.host_pool, 4096, 0, &sources[0]));
  SUCCEEDS(hsa_amd_memory_lock(plain[0], sizeof plain[0], NULL, 0, &sources[1]));
  for (size_t at = 0; at < COUNT_OF(sources); at++) {
    SUCCEEDS(hsa_amd_memory_async_copy(device, gpu.agent, sources[at], gpu.cpu, 100 * (at + 1), 0,
                                       NULL, gpu.signal));
    await(gpu.signal);
  }
  SUCCEEDS(
      hsa_amd_memory_async_copy(plain[1], gpu.cpu, device, gpu.agent, 400, 0, NULL, gpu.signal));
  await(gpu.signal);
}
