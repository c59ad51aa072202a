#include "tests/hsa/hip/hip.h"

#include "base/environment.h"
#include "tests/hsa/programs/rig.h"

#include <pthread.h>

enum { DOMAIN_COMMANDS = 2, DOMAIN_CALLS = 3, UNTOUCHED = 0xa5, POOLED_SIGNALS = 150 };

static const char *const names[] = {"hipMalloc",          "hipFree",
                                    "hipMemcpy",          "hipLaunchKernel",
                                    "hipStreamQuery",     "hipDeviceSynchronize",
                                    "hipGetLastError",    "hipExtGetLastError",
                                    "hipPeekAtLastError", "hipRuntimeGetVersion"};

struct traced {
  uint32_t id;
  bool is_accepted;
  uint64_t record[512];
};

typedef void phase(uint32_t id, void *record);

static int (*tracer)(uint32_t, uint32_t, void *);
static struct gpu gpu;
static _Thread_local int last_error;
static _Thread_local int last_result;

/* Such as 702. */
static int release(void) {
  char *rest = NULL;
  long major = strtol(variable_or("STUB_HIP", "7.2"), &rest, 10);
  return (int)(major * 100 + strtol(rest + 1, NULL, 10));
}

static size_t record_size(void) {
  return release() == 507 ? 840 : release() >= 600 && release() <= 702 ? 1520 : 640;
}

static phase *callback_of(const struct traced *call, size_t which) {
  phase *callback = NULL;
  memcpy(&callback, &call->record[record_size() / 8 + 2 + which], sizeof callback);
  return callback;
}

/* As the real one does, it keeps signals to the end and probes with calls that fail. */
static void start(void) {
  gpu = gpu_open(0, 64);
  for (int at = 0; at < POOLED_SIGNALS; at++)
    new_signal();
  if (hsa_amd_queue_cu_get_mask(NULL, 32, &(uint32_t){0}) == HSA_STATUS_SUCCESS)
    abort();
}

static void begin(struct traced *call, const char *name, const void *arguments, size_t size) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
  for (call->id = 0; strcmp(names[call->id], name) != 0;)
    call->id++;
  call->id += (uint32_t)release();
  memset(call->record, UNTOUCHED, sizeof call->record);
  call->is_accepted = tracer && tracer(DOMAIN_CALLS, call->id, call->record) == 0;
  for (size_t at = record_size() + 32; at < sizeof call->record; at++)
    if (((const uint8_t *)call->record)[at] != UNTOUCHED)
      abort();
  if (call->is_accepted && callback_of(call, 0)) {
    memcpy(&call->record[2], arguments, size);
    callback_of(call, 0)(call->id, call->record);
  }
}

static int leave(struct traced *call, int result) {
  if (call->is_accepted && callback_of(call, 1))
    callback_of(call, 1)(call->id, call->record);
  return result;
}

static int end(struct traced *call, int result) {
  last_result = result;
  if (release() < 700 || (result && result != HIP_NOT_READY))
    last_error = result;
  return leave(call, result);
}

#define BEGIN(...)                                                                                 \
  struct traced call;                                                                              \
  const uint64_t words[] = {__VA_ARGS__};                                                          \
  begin(&call, __func__, words, sizeof words)

int hipMalloc(void **memory, size_t size) {
  BEGIN((uintptr_t)memory, 0, size);
  *memory = NULL;
  return end(&call, hsa_amd_memory_pool_allocate(gpu.device_pool, size, 0, memory)
                        ? HIP_OUT_OF_MEMORY
                        : 0);
}

int hipFree(void *memory) {
  BEGIN((uintptr_t)memory);
  return end(&call, (int)hsa_amd_memory_pool_free(memory));
}

/* Through a buffer of its own, which it makes anew each time. */
int hipMemcpy(void *target, const void *source, size_t size, int kind) {
  BEGIN((uintptr_t)target, (uintptr_t)source, size, (uint32_t)kind);
  void *staged = NULL;
  SUCCEEDS(hsa_amd_memory_pool_allocate(gpu.host_pool, size, 0, &staged));
  memcpy(staged, source, size);
  SUCCEEDS(
      hsa_amd_memory_async_copy(target, gpu.agent, staged, gpu.agent, size, 0, NULL, gpu.signal));
  await(gpu.signal);
  return end(&call, (int)hsa_amd_memory_pool_free(staged));
}

static uint64_t pair(uint32_t first, uint32_t second) {
  return (uint64_t)second << 32 | first;
}

int hipLaunchKernel(const void *function, struct dim3 groups, struct dim3 group, void **arguments,
                    size_t shared_bytes, void *stream) {
  BEGIN((uintptr_t)function, pair(groups.x, groups.y), pair(groups.z, group.x),
        pair(group.y, group.z), (uintptr_t)arguments, 0, shared_bytes, (uintptr_t)stream);
  if (tracer && tracer(DOMAIN_COMMANDS, 0, NULL) == 0)
    abort();
  dispatch(gpu.queue, find_kernel(&gpu, function), groups.x * group.x, NO_SIGNAL);
  return end(&call, 0);
}

int hipStreamQuery(void *stream) {
  BEGIN((uintptr_t)stream);
  return end(&call, HIP_NOT_READY);
}

int hipDeviceSynchronize(void) {
  BEGIN(0);
  barrier(gpu.queue, NO_SIGNAL, gpu.signal);
  await(gpu.signal);
  return end(&call, 0);
}

int hipGetLastError(void) {
  BEGIN(0);
  return leave(&call, EXCHANGE(last_error, 0));
}

int hipExtGetLastError(void) {
  BEGIN(0);
  return leave(&call, EXCHANGE(last_result, 0));
}

int hipPeekAtLastError(void) {
  BEGIN(0);
  return end(&call, last_error);
}

int hipRuntimeGetVersion(int *version) {
  BEGIN((uintptr_t)version);
  *version = release() * 100000 + 12345;
  return end(&call, 0);
}

const char *hipGetErrorName(int error) {
  return error == HIP_OUT_OF_MEMORY ? "hipErrorOutOfMemory" : "hipErrorUnknown";
}

const char *hipApiName(uint32_t id) {
  id -= (uint32_t)release();
  return id < COUNT_OF(names) ? names[id] : "unknown";
}

void hipRegisterTracerCallback(int (*callback)(uint32_t domain, uint32_t id, void *data)) {
  tracer = callback;
}
