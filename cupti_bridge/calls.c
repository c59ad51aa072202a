#include "cupti_bridge/calls.h"

#include "cupti_bridge/launches.h"
#include "cupti_bridge/library.h"
#include "recorder/capture.h"
#include "recorder/guest.h"
#include "recorder/kernel_names.h"

#include <stdio.h>

enum { IDS_PER_DOMAIN = 2048, DEEPEST_NESTING = 8, NOT_READY = 600 };

enum role {
  ROLE_NONE,
  ROLE_KERNEL,
  ROLE_GRAPH,
  ROLE_TRANSFER,
  ROLE_WAIT,
  ROLE_BEGIN_CAPTURE,
  ROLE_END_CAPTURE,
  ROLE_START_PROFILER,
  ROLE_STOP_PROFILER,
  ROLE_CHATTY,
  ROLE_NO_STATUS,
};

/* By part of the function's name. The first that matches counts. */
static const struct {
  const char *part;
  enum role role;
  uint32_t traits;
} roles[] = {
    {"GraphLaunch", ROLE_GRAPH, GTAP_ENQUEUES | GTAP_LAUNCHES},
    {"StreamBeginCapture", ROLE_BEGIN_CAPTURE, 0}, /* also ...ToGraph */
    {"Graph", ROLE_NONE, 0},
    {"LaunchKernel", ROLE_KERNEL, GTAP_ENQUEUES | GTAP_LAUNCHES},
    {"LaunchCooperativeKernel", ROLE_KERNEL, GTAP_ENQUEUES | GTAP_LAUNCHES},
    {"Memcpy", ROLE_TRANSFER, GTAP_ENQUEUES},
    {"Memset", ROLE_TRANSFER, GTAP_ENQUEUES},
    {"Synchronize", ROLE_WAIT, GTAP_WAITS},
    {"StreamEndCapture", ROLE_END_CAPTURE, 0},
    {"ProfilerStart", ROLE_START_PROFILER, 0},
    {"ProfilerStop", ROLE_STOP_PROFILER, 0},
    {"cudaGetError", ROLE_NO_STATUS, 0},
    {"cudaCreateChannelDesc", ROLE_NO_STATUS, 0},
    {"CallConfiguration", ROLE_NO_STATUS, GTAP_CHATTY},
    {"__cuda", ROLE_NO_STATUS, 0},
    {"cuCtxGetCurrent", ROLE_CHATTY, GTAP_CHATTY},
    {"cuKernelGetAttribute", ROLE_CHATTY, GTAP_CHATTY},
    {"cuDevicePrimaryCtxGetState", ROLE_CHATTY, GTAP_CHATTY},
    {"cuGetProcAddress", ROLE_CHATTY, GTAP_CHATTY},
};

static struct function {
  bool described;
  uint8_t role;
  uint8_t interest;
} functions[2 * IDS_PER_DOMAIN];

/* A runtime call makes driver calls inside it. The outermost one that gives work stands for it. */
static _Thread_local struct {
  bool ignored;
  size_t depth;
  size_t launch_depth; /* 0 if there is no such call */
  struct launch launch;
  const struct kernel_name *kernel;
  struct call calls[DEEPEST_NESTING];
} thread;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t launch_count;
static int streams_capturing;

/* cudaMemcpy_ptds_v7000 and cuMemAlloc_v2 are known as cudaMemcpy and cuMemAlloc. */
static void drop_suffixes(char *name) {
  char *suffix = strchr(name + strspn(name, "_"), '_');
  if (suffix)
    *suffix = '\0';
}

static void describe(uint32_t number, const char *full_name) {
  char name[128];
  snprintf(name, sizeof name, "%s", full_name ? full_name : "unknown");
  drop_suffixes(name);
  size_t at = 0;
  while (at < COUNT_OF(roles) && !strstr(name, roles[at].part))
    at++;
  struct api_function description = {name, "", at < COUNT_OF(roles) ? roles[at].traits : 0, NULL};
  if (strcmp(name, "cudaGetDevice") == 0)
    description.traits = GTAP_CHATTY;
  pthread_mutex_lock(&lock);
  if (!functions[number].described) {
    functions[number].role = (uint8_t)(at < COUNT_OF(roles) ? roles[at].role : ROLE_NONE);
    functions[number].interest = (uint8_t)collector_add_function(number, &description);
    STORE_RELEASE(functions[number].described, true);
  }
  pthread_mutex_unlock(&lock);
}

static void begin_launch(const struct call *call, enum role role, const struct api_callback *data) {
  struct launch *launch = &thread.launch;
  thread.launch_depth = thread.depth;
  thread.kernel = role == ROLE_KERNEL && data->symbol_name && call->lane
                      ? kernel_name_intern(data->symbol_name)
                      : NULL;
  *launch = (struct launch){.correlation = data->correlation,
                            .function = call->function,
                            .recorded = call->lane,
                            .unfiltered = !thread.kernel,
                            .call = call->span,
                            .thread = call->lane ? call->lane->thread : 0};
  cupti.GetTimestamp(&launch->queued);
  /* A launch into a stream that is being captured runs only as part of its graph. */
  if (LOAD_RELAXED(streams_capturing) > 0) {
    thread.kernel = NULL;
    launch->unfiltered = true;
  }
  if (thread.kernel)
    launch->recorded = thread.kernel->wanted && selection_takes_launch();
  if (thread.kernel && launch->recorded)
    launch->command = (uint64_t)data->correlation + 1;
  launch_remember(launch);
}

/* So that a kernel which hangs, and whose record never comes, is in the profile all the same. */
static void end_launch(const struct call *call, bool succeeded) {
  thread.launch_depth = 0;
  if (!succeeded || !thread.launch.command || !call->lane)
    return;
  struct command_record record;
  command_record_init(&record, call, GTAP_KIND_KERNEL);
  record.fields[COMMAND_ID] = thread.launch.command;
  record.fields[COMMAND_KERNEL] = thread.kernel->id;
  command_write_submitted(&record);
  FETCH_ADD(launch_count, 1);
}

static void enter(uint32_t number, const struct api_callback *data) {
  const struct function *function = &functions[number];
  if (function->role == ROLE_START_PROFILER)
    capture_by_api(true);
  if (thread.depth++ >= DEEPEST_NESTING)
    return;
  struct call *call = &thread.calls[thread.depth - 1];
  *call = call_begin(number, function->interest);
  if (function->role != ROLE_KERNEL && function->role != ROLE_GRAPH &&
      function->role != ROLE_TRANSFER)
    return;
  if (!thread.launch_depth) {
    begin_launch(call, function->role, data);
  } else if (data->correlation != thread.launch.correlation) {
    struct launch alias = thread.launch;
    alias.correlation = data->correlation;
    launch_remember(&alias);
  }
}

/* Runtime errors are stored negated, since the two APIs have different names for one number. */
static int64_t status_of(uint32_t number, const struct api_callback *data) {
  int status =
      data->result && functions[number].role != ROLE_NO_STATUS ? *(const int *)data->result : 0;
  if (status == NOT_READY)
    return 0;
  return number < IDS_PER_DOMAIN ? status : -(int64_t)status;
}

static void leave(uint32_t number, const struct api_callback *data) {
  /* The call during which the bridge was loaded has an exit and no entry. */
  if (!thread.depth || thread.depth-- > DEEPEST_NESTING)
    return;
  struct call *call = &thread.calls[thread.depth];
  enum role role = functions[number].role;
  int64_t status = status_of(number, data);
  if (call_end(call))
    call_record(call, (const uint64_t[]){gtap_from_signed(status)}, 1);
  if (thread.launch_depth == thread.depth + 1)
    end_launch(call, !status);
  if (!thread.depth && role == ROLE_BEGIN_CAPTURE && !status)
    FETCH_ADD(streams_capturing, 1);
  if (!thread.depth && role == ROLE_END_CAPTURE && LOAD_RELAXED(streams_capturing) > 0)
    FETCH_ADD(streams_capturing, -1);
  if (role == ROLE_STOP_PROFILER)
    capture_by_api(false);
}

void calls_take(uint32_t domain, uint32_t id, const struct api_callback *data) {
  uint32_t number = id + (domain == DOMAIN_RUNTIME ? IDS_PER_DOMAIN : 0);
  if (thread.ignored || id >= IDS_PER_DOMAIN)
    return;
  /* Pairs with the release store in describe. */
  if (UNLIKELY(!LOAD_ACQUIRE(functions[number].described)))
    describe(number, data->function_name);
  if (data->site == SITE_ENTER)
    enter(number, data);
  else
    leave(number, data);
}

void calls_ignore_thread(bool ignore) {
  thread.ignored = ignore;
}

uint64_t calls_launch_count(void) {
  return LOAD_RELAXED(launch_count);
}
