/* A CUDA program that the command line spells out, in words of the form VERB:A:B:C. The table at
 * the end has the verbs. Unlike in acts.c, all work is done at once, in its call. */
#include "base/os/clocks.h"
#include "tests/cuda/other_profilers.h"
#include "tests/programs/scenario.h"

#include <nvtx3/nvToolsExt.h>
#include <pthread.h>

struct word {
  const char *text; /* the first part after the verb */
  unsigned numbers[3];
};

static uint64_t hang_began;

static unsigned count_of(const struct word *word) {
  return MAX(word->numbers[1], 1);
}

/* launch:KERNEL[:COUNT[:STREAM]] */
static void launch(const struct word *word) {
  for (unsigned left = count_of(word); left--;)
    runtime_launch(word->text, word->numbers[2] ? word->numbers[2] : DEFAULT_STREAM);
  if (strcmp(word->text, "hangs") == 0)
    hang_began = os_wall_ns();
}

static void finish(const struct word *word) {
  stand_in_tools.finish(hang_began, os_wall_ns());
}

/* As Triton does. */
static void launch_by_driver(const struct word *word) {
  for (unsigned left = count_of(word); left--;)
    driver_launch(word->text, DEFAULT_STREAM);
}

/* As a runtime would whose calls to the driver CUPTI did not report. */
static void launch_by_runtime_alone(const struct word *word) {
  for (unsigned left = count_of(word); left--;) {
    struct stand_in_call call = stand_in_enter(CUDA_LAUNCH, "cudaLaunchKernel", word->text);
    stand_in_run_kernel(word->text, DEFAULT_STREAM, 0);
    stand_in_leave(call, 0);
  }
}

#define RUNTIME(name) stand_in_leave(ENTER_RUNTIME(name, NULL), 0)
#define THROUGH(outer, inner, parameters)                                                          \
  do {                                                                                             \
    struct stand_in_call call = ENTER_RUNTIME(outer, parameters);                                  \
    stand_in_leave(ENTER_DRIVER(inner, parameters), 0);                                            \
    stand_in_leave(call, 0);                                                                       \
  } while (0)

/* The calls that PyTorch's source makes for an operator with a new output: those of its device
 * guard and allocator, of a <<<>>> launch, and of the check after it. */
static void run_operator(const struct word *word) {
  for (unsigned left = count_of(word); left--;) {
    RUNTIME(cudaGetDevice_v3020);
    THROUGH(cudaSetDevice_v3020, cuCtxSetCurrent, NULL);
    RUNTIME(cudaGetDevice_v3020);
    RUNTIME(cudaStreamIsCapturing_v10000);
    stand_in_leave(ENTER_DRIVER(cuCtxGetCurrent, NULL), 0);
    runtime_launch(word->text, DEFAULT_STREAM);
    RUNTIME(cudaGetLastError_v3020);
  }
}

/* set-device:STATUS */
static void set_device(const struct word *word) {
  stand_in_leave(ENTER_RUNTIME(cudaSetDevice_v3020, NULL), (int)word->numbers[0]);
}

static void load_module(const struct word *word) {
  stand_in_leave(ENTER_DRIVER(cuModuleLoadData, NULL), 0);
}

/* copy:KIND[:COUNT] */
static void copy(const struct word *word) {
  for (unsigned left = count_of(word); left--;)
    runtime_copy(word->numbers[0], 1000);
}

/* read-async:MEMORY-KIND */
static void read_async(const struct word *word) {
  struct stand_in_call call = ENTER_RUNTIME(cudaMemcpyAsync_v3020, NULL);
  stand_in_run_copy((CUpti_ActivityMemcpy6){.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOH,
                                            .dstKind = (uint8_t)word->numbers[0],
                                            .bytes = 1000});
  stand_in_leave(call, 0);
}

/* batch:A:B, in which the driver joins the copies into two commands. */
static void copy_batch(const struct word *word) {
  struct stand_in_call call = ENTER_DRIVER(cuMemcpyBatchAsync_v2, NULL);
  for (size_t at = 0; at < 2; at++)
    stand_in_run_copy((CUpti_ActivityMemcpy6){.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_HTOD,
                                              .bytes = word->numbers[at] * UINT64_C(1000),
                                              .copyCount = word->numbers[at]});
  stand_in_leave(call, 0);
}

/* Its size stands for its address too. */
static void change_memory(bool freed, unsigned mib, unsigned device, unsigned pool_type) {
  CUpti_ActivityMemory4 record = {
      .kind = CUPTI_ACTIVITY_KIND_MEMORY2,
      .memoryOperationType = freed ? CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_RELEASE
                                   : CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_ALLOCATION,
      .memoryKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
      .address = (uint64_t)mib << 32,
      .bytes = (uint64_t)mib << 20,
      .deviceId = device,
      .timestamp = os_wall_ns(),
      .memoryPoolConfig = {.memoryPoolType = pool_type, .pool.size = 32 << 20}};
  stand_in_tools.record(&record, sizeof record, true);
}

/* allocate:POOL-TYPE[:COUNT] allocates 1 MiB, launches, and frees. */
static void allocate(const struct word *word) {
  for (unsigned left = count_of(word); left--;) {
    change_memory(false, 1, 0, word->numbers[0]);
    runtime_launch("user", DEFAULT_STREAM);
    change_memory(true, 1, 0, word->numbers[0]);
  }
}

/* hold:MIB[:DEVICE] */
static void hold(const struct word *word) {
  change_memory(false, word->numbers[0], word->numbers[1], 0);
}

/* release:MIB[:DEVICE] */
static void release(const struct word *word) {
  change_memory(true, word->numbers[0], word->numbers[1], 0);
}

/* context:ID:DEVICE */
static void use_context(const struct word *word) {
  stand_in_use_context(word->numbers[0], word->numbers[1]);
}

/* Stream 0 is the null one, and 15 stays the same whichever context is current. */
static void *stream(unsigned id) {
  static CUstream kept;
  if (id == 15)
    return kept = kept ? kept : stand_in_stream(id);
  return id ? stand_in_stream(id) : NULL;
}

/* record:EVENT:STREAM */
static void record_event(const struct word *word) {
  const uintptr_t parameters[] = {word->numbers[0], (uintptr_t)stream(word->numbers[1])};
  THROUGH(cudaEventRecord_v3020, cuEventRecord, parameters);
}

/* after:EVENT:STREAM */
static void await_in_stream(const struct word *word) {
  const uintptr_t parameters[] = {(uintptr_t)stream(word->numbers[1]), word->numbers[0], 0};
  THROUGH(cudaStreamWaitEvent_v3020, cuStreamWaitEvent, parameters);
}

static void await_event(const struct word *word) {
  THROUGH(cudaEventSynchronize_v3020, cuEventSynchronize, &(uintptr_t){word->numbers[0]});
}

static void await_stream(const struct word *word) {
  void *handle = stream(word->numbers[0]);
  THROUGH(cudaStreamSynchronize_v3020, cuStreamSynchronize, &handle);
}

static void await_own_stream(const struct word *word) {
  THROUGH(cudaStreamSynchronize_ptsz_v7000, cuStreamSynchronize_ptsz, &(void *){NULL});
}

static void await_device(const struct word *word) {
  THROUGH(cudaDeviceSynchronize_v3020, cuCtxSynchronize, NULL);
}

static void reset_device(const struct word *word) {
  struct stand_in_call call = ENTER_RUNTIME(cudaDeviceReset_v3020, NULL);
  stand_in_tell(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING,
                &(CUpti_ResourceData){0});
  stand_in_leave(call, 0);
}

/* notice:MESSAGE:CALLBACK-ID */
static void notice(const struct word *word) {
  CUpti_StateData state = {
      .notification = {CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED, *word->text ? word->text : NULL}};
  stand_in_tell(CUPTI_CB_DOMAIN_STATE, word->numbers[1], &state);
}

static void replay(const struct word *word) {
  for (unsigned left = MAX(word->numbers[0], 1); left--;)
    runtime_graph_launch();
}

/* What CUPTI has done since the last time: callbacks, records and stops of kernel records. */
static void print_counts(const struct word *word) {
  printf("counts %u %u %u\n", EXCHANGE(stand_in_tools.callbacks_made, 0),
         EXCHANGE(stand_in_tools.records_made, 0), EXCHANGE(stand_in_tools.kernel_stops, 0));
}

/* until:on, until:off (kernel records), until:memory (records), until:yielded, or
 * until:flushed:COUNT. */
static void wait_until(const struct word *word) {
  unsigned flushes = LOAD_RELAXED(stand_in_tools.flushes) + count_of(word);
  for (;; usleep(1000)) {
    bool has_kernels = stand_in_tools.is_enabled(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    bool has_memory = stand_in_tools.is_enabled(CUPTI_ACTIVITY_KIND_MEMORY2);
    const char *text = word->text;
    if (strcmp(text, "flushed") == 0   ? LOAD_RELAXED(stand_in_tools.flushes) >= flushes
        : strcmp(text, "yielded") == 0 ? !has_memory
        : strcmp(text, "memory") == 0  ? has_memory
                                       : has_kernels == (strcmp(text, "on") == 0))
      break;
  }
  usleep(50000); /* the bridge's timer has a little more to do */
}

/* Says "ready", and reads a line. */
static void stop_for_test(const struct word *word) {
  puts("ready");
  fflush(stdout);
  while (getchar() > '\n')
    continue;
}

/* Stays in a call until kernel records are off. */
static void wait_through_switch(const struct word *word) {
  struct stand_in_call call = ENTER_RUNTIME(cudaDeviceSynchronize_v3020, NULL);
  struct stand_in_call inner = ENTER_DRIVER(cuCtxSynchronize, NULL);
  wait_until(&(struct word){.text = "off"});
  stand_in_leave(inner, 0);
  stand_in_leave(call, 0);
}

/* load-in-call:LIBRARY loads it during a call to the driver that takes 100 ms. */
static void load_in_call(const struct word *word) {
  struct stand_in_call call = ENTER_DRIVER(cuCtxSynchronize, NULL);
  OK(!dlopen(word->text, RTLD_NOW));
  usleep(100000);
  stand_in_leave(call, 0);
}

/* clang-format off */
static void begin_capture(const struct word *word) { runtime_begin_capture(); }
static void end_capture(const struct word *word) { runtime_end_capture(); }
static void add_loop(const struct word *word) { runtime_add_loop(word->numbers[0]); }
static void instantiate(const struct word *word) { runtime_instantiate(word->numbers[0]); }
static void push(const struct word *word) { nvtxRangePushA(word->text); }
static void pop(const struct word *word) { nvtxRangePop(); }
static void start(const struct word *word) { THROUGH(cudaProfilerStart_v4000, cuProfilerStart, NULL); }
static void stop(const struct word *word) { THROUGH(cudaProfilerStop_v4000, cuProfilerStop, NULL); }
static void init(const struct word *word) { cuInit(0); }
static void load(const struct word *word) { OK(!dlopen(word->text, RTLD_NOW)); }
static void sleep_ms(const struct word *word) { usleep(word->numbers[0] * 1000); }
static void start_tool(const struct word *word) { profiler_start(word->text); }
static void suspend_tool(const struct word *word) { profiler_suspend(); }
static void stop_tool(const struct word *word) { profiler_stop(); }
static void end(const struct word *word) { fflush(stdout); end_by(word->text); }

static const struct verb {
  const char *name;
  void (*run)(const struct word *word);
} verbs[] = {
    {"init", init}, {"load", load}, {"context", use_context}, {"reset", reset_device}, {"end", end},
    {"launch", launch}, {"by-driver", launch_by_driver}, {"by-runtime", launch_by_runtime_alone},
    {"finish", finish}, {"operator", run_operator}, {"set-device", set_device}, {"module", load_module},
    {"copy", copy}, {"read-async", read_async}, {"batch", copy_batch}, {"allocate", allocate},
    {"hold", hold}, {"release", release},
    {"record", record_event}, {"after", await_in_stream}, {"await-event", await_event},
    {"await-stream", await_stream}, {"await-own-stream", await_own_stream}, {"await", await_device},
    {"await-switch", wait_through_switch}, {"load-in-call", load_in_call},
    {"capture", begin_capture}, {"end-capture", end_capture}, {"loop", add_loop},
    {"instantiate", instantiate}, {"replay", replay},
    {"push", push}, {"pop", pop}, {"start", start}, {"stop", stop},
    {"tool", start_tool}, {"suspend-tool", suspend_tool}, {"end-tool", stop_tool}, {"notice", notice},
    {"counts", print_counts}, {"until", wait_until}, {"sleep", sleep_ms}, {"ready", stop_for_test},
};
/* clang-format on */

static void run_word(char *text) {
  const char *name = strsep(&text, ":");
  struct word word = {.text = text ? text : ""};
  for (size_t at = 0; text && at < COUNT_OF(word.numbers); at++)
    word.numbers[at] = (unsigned)strtoul(strsep(&text, ":"), NULL, 10);
  for (const struct verb *verb = verbs; verb < verbs + COUNT_OF(verbs); verb++) {
    if (strcmp(verb->name, name) == 0) {
      verb->run(&word);
      return;
    }
  }
  check(1, name);
}

/* The words between "(" and ")" run in a thread of their own. */
static void *run_words(void *first) {
  char **words = first;
  pthread_t threads[8];
  size_t started = 0;
  for (; *words && **words != ')'; words++) {
    if (**words != '(') {
      run_word(*words);
      continue;
    }
    nvtxInitialize(NULL); /* its header does that without a lock */
    char **inside = words + 1;
    while (**words != ')')
      words++;
    OK(pthread_create(&threads[started++], NULL, run_words, inside));
  }
  while (started)
    pthread_join(threads[--started], NULL);
  return NULL;
}

/* For a Python program, which loads this as a module. */
EXPORTED void run_script_word(char *text);

void run_script_word(char *text) {
  run_word(text);
}

SCENARIO(script) {
  run_words(arguments);
}
