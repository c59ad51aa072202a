/* Kernels and copies. */
#include "base/environment.h"
#include "base/os/clocks.h"
#include "recorder/libraries.h"
#include "tests/hsa/programs/rig.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>

static void tell(const char *kind, const char *name, size_t bytes, uint64_t start, uint64_t end) {
  uint64_t frequency = 0;
  SUCCEEDS(HSA(hsa_system_get_info)(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &frequency));
  printf("command %s %s %zu %lu\n", kind, name, bytes, (end - start) * NS_PER_SECOND / frequency);
}

static void tell_packet(const struct gpu *gpu, const char *kind, const char *name) {
  hsa_amd_profiling_dispatch_time_t time = {0};
  await(gpu->signal);
  SUCCEEDS(HSA(hsa_amd_profiling_get_dispatch_time)(gpu->agent, gpu->signal, &time));
  tell(kind, name, 0, time.start, time.end);
}

static void tell_copy(const struct gpu *gpu, const char *kind, size_t bytes, hsa_status_t status) {
  hsa_amd_profiling_async_copy_time_t time = {0};
  SUCCEEDS(status);
  await(gpu->signal);
  SUCCEEDS(HSA(hsa_amd_profiling_get_async_copy_time)(gpu->signal, &time));
  tell(kind, "-", bytes, time.start, time.end);
}

static void *allocate(const struct gpu *gpu, hsa_amd_memory_pool_t pool, size_t bytes) {
  void *memory = NULL;
  SUCCEEDS(HSA(hsa_amd_memory_pool_allocate)(pool, bytes, 0, &memory));
  SUCCEEDS(HSA(hsa_amd_agents_allow_access)(1, &gpu->agent, NULL, memory));
  return memory;
}

static void copy_around(const struct gpu *gpu) {
  enum { BYTES = 1 << 20 };
  char *host = allocate(gpu, gpu->host_pool, 2UL * BYTES);
  char *device = allocate(gpu, gpu->device_pool, BYTES);
  memset(host, 7, BYTES);
  SUCCEEDS(HSA(hsa_amd_profiling_async_copy_enable)(true));
  tell_copy(gpu, "host_to_device", BYTES,
            HSA(hsa_amd_memory_async_copy)(device, gpu->agent, host, gpu->cpu, BYTES, 0, NULL,
                                           gpu->signal));
  tell_copy(gpu, "device_to_host", 5000,
            HSA(hsa_amd_memory_async_copy)(host + BYTES, gpu->cpu, device, gpu->agent, 5000, 0,
                                           NULL, gpu->signal));
  OK(memcmp(host, host + BYTES, 5000));
  const hsa_dim3_t origin = {0};
  tell_copy(gpu, "host_to_device", 64UL * 4 * 2,
            HSA(hsa_amd_memory_async_copy_rect)(&(hsa_pitched_ptr_t){device, 256, 4096}, &origin,
                                                &(hsa_pitched_ptr_t){host, 256, 4096}, &origin,
                                                &(hsa_dim3_t){64, 4, 2}, gpu->agent,
                                                hsaHostToDevice, 0, NULL, gpu->signal));
  /* Since ROCm 5.6. */
  hsa_status_t (*on_engine)(void *, hsa_agent_t, void *, hsa_agent_t, size_t, uint32_t, void *,
                            hsa_signal_t, int, bool) =
      (__typeof__(on_engine))function_at(
          dlsym(RTLD_DEFAULT, "hsa_amd_memory_async_copy_on_engine"));
  if (on_engine) {
    count_call("hsa_amd_memory_async_copy_on_engine");
    tell_copy(gpu, "host_to_device", 3000,
              on_engine(device, gpu->agent, host, gpu->cpu, 3000, 0, NULL, gpu->signal, 1, false));
  }
  SUCCEEDS(HSA(hsa_amd_memory_pool_free)(device));
  SUCCEEDS(HSA(hsa_amd_memory_pool_free)(host));
}

/* Each with the duration that the program's own query gives. */
SCENARIO(every_command) {
  struct gpu gpu = gpu_open(0, 64);
  SUCCEEDS(HSA(hsa_amd_profiling_set_profiler_enabled)(gpu.queue, true));
  for (uint32_t round = 1; round <= 40; round++) {
    dispatch(gpu.queue, find_kernel(&gpu, round % 4 ? "alpha.kd" : "beta.kd"), round * GRID,
             gpu.signal);
    tell_packet(&gpu, "kernel", round % 4 ? "alpha" : "beta");
  }
  barrier(gpu.queue, NO_SIGNAL, gpu.signal);
  tell_packet(&gpu, "barrier", "-");
  copy_around(&gpu);
  uint32_t mask = 0;
  HSA(hsa_amd_queue_cu_get_mask)(NULL, 32, &mask);
  gpu_close(&gpu);
}

/* dispatches COUNT SLOTS [ENDING [poll]]: back to back, and only the last has a signal. */
SCENARIO(dispatches) {
  struct gpu gpu = gpu_open(0, (uint32_t)number(arguments[1]));
  struct kernel alpha = find_kernel(&gpu, "alpha.kd");
  uint64_t start = os_steady_ns();
  for (long left = number(arguments[0]); left--;)
    dispatch(gpu.queue, alpha, GROUP, left ? NO_SIGNAL : gpu.signal);
  printf("ns %f\n", (double)(os_steady_ns() - start) / (double)number(arguments[0]));
  while (arguments[2] && arguments[3] && hsa_signal_load_scacquire(gpu.signal))
    usleep(100);
  if (!arguments[2] || !arguments[3])
    await(gpu.signal);
  end_by(arguments[2] ? arguments[2] : "return");
}

/* Each dispatch has a signal, and the host waits for it. */
SCENARIO(round_trips) {
  struct gpu gpu = gpu_open(0, 64);
  struct kernel alpha = find_kernel(&gpu, "alpha.kd");
  uint64_t start = os_steady_ns();
  for (long left = number(arguments[0]); left--;) {
    dispatch(gpu.queue, alpha, GROUP, gpu.signal);
    await(gpu.signal);
  }
  printf("ns %f\n", (double)(os_steady_ns() - start) / (double)number(arguments[0]));
}

/* gated COUNT SLOTS [ENDING]: fills a queue behind a barrier, each packet counting one signal down.
 * With an ending, the barrier is never released. */
SCENARIO(gated) {
  struct gpu gpu = gpu_open(0, (uint32_t)number(arguments[1]));
  struct kernel beta = find_kernel(&gpu, "beta.kd");
  hsa_signal_t gate = new_signal();
  hsa_signal_store_relaxed(gpu.signal, number(arguments[0]));
  barrier(gpu.queue, gate, NO_SIGNAL);
  for (long left = number(arguments[0]); left--;)
    dispatch(gpu.queue, beta, GROUP, gpu.signal);
  if (arguments[2])
    end_by(arguments[2]);
  hsa_signal_store_screlease(gate, 0);
  await(gpu.signal);
  gpu_close(&gpu);
}

/* overlapping COUNT: two rounds of 100 kernels. The first COUNT need not wait for earlier ones. */
SCENARIO(overlapping) {
  struct gpu gpu = gpu_open(0, 256);
  struct kernel alpha = find_kernel(&gpu, "alpha.kd");
  for (int at = 1; at <= 200; at++) {
    alpha.overlaps = at <= number(arguments[0]);
    dispatch(gpu.queue, alpha, GROUP, at % 100 ? NO_SIGNAL : gpu.signal);
    if (at % 100 == 0)
      await(gpu.signal);
  }
  end_by("kill");
}

/* reloads FILE: one queue runs alpha, and then the gamma of FILE, which is loaded in its place. */
/* reloads OTHER: loads the usual code and OTHER in turn, ten times each. The runtime chooses where,
 * so it prints how often a kernel got the address of the one before. */
SCENARIO(reloads) {
  const char *paths[] = {variable_or("KERNELS", ""), arguments[0]};
  const char *names[] = {"alpha.kd", "gamma.kd"};
  struct gpu gpu = gpu_open(0, 64);
  uint64_t last_address = 0;
  unsigned reused = 0;
  for (size_t turn = 0; turn < 20; turn++) {
    SUCCEEDS(hsa_executable_destroy(gpu.executable));
    SUCCEEDS(hsa_code_object_reader_destroy(gpu.reader));
    load_kernels(&gpu, paths[turn % 2]);
    struct kernel kernel = find_kernel(&gpu, names[turn % 2]);
    dispatch(gpu.queue, kernel, GROUP, gpu.signal);
    await(gpu.signal);
    reused += kernel.object == last_address;
    last_address = kernel.object;
  }
  printf("reused %u\n", reused);
}

/* Prints what a program that has not asked for times can see of them. */
SCENARIO(unasked_times) {
  struct gpu gpu = gpu_open(0, 64);
  hsa_amd_profiling_async_copy_time_t copy = {0};
  SUCCEEDS(HSA(hsa_amd_profiling_set_profiler_enabled)(gpu.queue, false));
  SUCCEEDS(HSA(hsa_amd_profiling_async_copy_enable)(false));
  dispatch(gpu.queue, find_kernel(&gpu, "alpha.kd"), GRID, gpu.signal);
  await(gpu.signal);
  void *host = allocate(&gpu, gpu.host_pool, 4096);
  SUCCEEDS(hsa_amd_memory_async_copy(allocate(&gpu, gpu.device_pool, 4096), gpu.agent, host,
                                     gpu.cpu, 4096, 0, NULL, gpu.signal));
  await(gpu.signal);
  printf("copy times %#x\n", hsa_amd_profiling_get_async_copy_time(gpu.signal, &copy));
  printf("null copy %#x\n",
         hsa_amd_memory_async_copy(NULL, gpu.agent, host, gpu.cpu, 4096, 0, NULL, gpu.signal));
  printf("odd queue %#x\n", hsa_queue_create(gpu.agent, 63, HSA_QUEUE_TYPE_MULTI, NULL, NULL, 0, 0,
                                             &(hsa_queue_t *){NULL}));
  printf("queue size %u\n", gpu.queue->size);
}

static void *dispatch_many(void *context) {
  const struct gpu *gpu = context;
  struct kernel alpha = find_kernel(gpu, "alpha.kd");
  hsa_queue_t *queue = new_hsa_queue(gpu, 64);
  hsa_signal_t done = new_signal();
  for (int at = 1; at <= 500; at++) {
    dispatch(queue, alpha, GROUP, at % 100 ? NO_SIGNAL : done);
    if (at % 100 == 0)
      await(done);
  }
  printf("thread %ld\n", syscall(SYS_gettid));
  return NULL;
}

/* Two threads on each of two GPUs. The runtime is started twice over, and never shut down. */
SCENARIO(threads) {
  struct gpu gpus[] = {gpu_open(0, 64), gpu_open(1, 64)};
  pthread_t threads[4];
  for (size_t at = 0; at < COUNT_OF(threads); at++)
    OK(pthread_create(&threads[at], NULL, dispatch_many, &gpus[at % 2]));
  for (size_t at = 0; at < COUNT_OF(threads); at++)
    pthread_join(threads[at], NULL);
}

SCENARIO(restarts) {
  for (int round = 0; round < 3; round++) {
    struct gpu gpu = gpu_open(0, 64);
    dispatch(gpu.queue, find_kernel(&gpu, round ? "alpha.kd" : "beta.kd"), GRID, gpu.signal);
    await(gpu.signal);
    gpu_close(&gpu);
  }
}

/* Needs no GPU, and stays long enough for the launcher to look into it. */
SCENARIO(starts_twice) {
  for (int round = 0; round < 2; round++) {
    hsa_status_t status = hsa_init();
    printf("init %#x\n", status);
    if (status == HSA_STATUS_SUCCESS) {
      SUCCEEDS(HSA(hsa_amd_profiling_async_copy_enable)(false));
      HSA(hsa_amd_queue_cu_get_mask)(NULL, 32, &(uint32_t){0});
      SUCCEEDS(HSA(hsa_shut_down)());
    }
  }
  usleep(300000);
}

#define FETCH(result, name, ...)                                                                   \
  result (*(name))(__VA_ARGS__) = (result(*)(__VA_ARGS__))function_at(dlsym(library, #name))

static void *stop_range(void *library) {
  FETCH(void, roctxRangeStop, uint64_t);
  roctxRangeStop(1);
  return NULL;
}

/* markers LIBRARY [late]: with "late", it is opened after the runtime has started. */
SCENARIO(markers) {
  if (arguments[1])
    SUCCEEDS(hsa_init());
  void *library = dlopen(arguments[0], RTLD_NOW);
  struct gpu gpu = gpu_open(0, 64);
  FETCH(void, roctxMarkA, const char *);
  FETCH(int, roctxRangePushA, const char *);
  FETCH(int, roctxRangePop, void);
  FETCH(uint64_t, roctxRangeStartA, const char *);
  roctxRangePop();
  OK(roctxRangeStartA("whole") != 1);
  for (int step = 0; step < 3; step++) {
    roctxRangePushA("step");
    roctxRangePushA("compute");
    dispatch(gpu.queue, find_kernel(&gpu, "alpha.kd"), GRID, gpu.signal);
    await(gpu.signal);
    roctxRangePop();
    roctxMarkA("tick");
    roctxRangePop();
  }
  pthread_t thread;
  OK(pthread_create(&thread, NULL, stop_range, library));
  pthread_join(thread, NULL);
}
