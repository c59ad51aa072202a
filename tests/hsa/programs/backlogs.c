/* Programs that keep many commands in flight while they wait for others. */
#include "tests/hsa/programs/rig.h"

enum { COPY_BYTES = 64, LARGEST_QUEUE = 1 << 17 };

/* beside_backlog COUNT ORDER TRIPS: "ordered" or "unordered" kernels wait on a queue that cannot
 * start, while others run on another queue and are waited for one by one. */
SCENARIO(beside_backlog) {
  struct gpu gpu = gpu_open(0, 64);
  struct kernel alpha = find_kernel(&gpu, "alpha.kd");
  struct kernel beta = find_kernel(&gpu, "beta.kd");
  hsa_queue_t *held = new_hsa_queue(&gpu, LARGEST_QUEUE);
  hsa_signal_t gate = new_signal();
  alpha.overlaps = strcmp(arguments[1], "unordered") == 0;
  barrier(held, gate, NO_SIGNAL);
  for (long left = number(arguments[0]); left--;)
    dispatch(held, alpha, GROUP, NO_SIGNAL);
  for (long left = number(arguments[2]); left--;) {
    dispatch(gpu.queue, beta, GROUP, gpu.signal);
    await(gpu.signal);
  }
  hsa_signal_store_screlease(gate, 0);
  barrier(held, NO_SIGNAL, gpu.signal);
  await(gpu.signal);
}

/* beside_copies COUNT: uploads wait for a signal, while as many downloads are waited for. The
 * runtime has room for some thousands. */
SCENARIO(beside_copies) {
  struct gpu gpu = gpu_open(0, 64);
  void *host = NULL;
  void *device = NULL;
  SUCCEEDS(hsa_amd_memory_pool_allocate(gpu.host_pool, COPY_BYTES, 0, &host));
  SUCCEEDS(hsa_amd_memory_pool_allocate(gpu.device_pool, COPY_BYTES, 0, &device));
  SUCCEEDS(hsa_amd_agents_allow_access(1, &gpu.agent, NULL, host));
  long count = number(arguments[0]);
  hsa_signal_t gate = new_signal();
  hsa_signal_t uploaded = new_signal();
  hsa_signal_store_relaxed(uploaded, count);
  for (long left = count; left--;)
    SUCCEEDS(hsa_amd_memory_async_copy(device, gpu.agent, host, gpu.cpu, COPY_BYTES, 1, &gate,
                                       uploaded));
  for (long left = count; left--;) {
    SUCCEEDS(hsa_amd_memory_async_copy(host, gpu.cpu, device, gpu.agent, COPY_BYTES, 0, NULL,
                                       gpu.signal));
    await(gpu.signal);
  }
  hsa_signal_store_screlease(gate, 0);
  await(uploaded);
}
