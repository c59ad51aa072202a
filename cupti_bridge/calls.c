#include "cupti_bridge/calls.h"

#include "cupti_bridge/counting.h"
#include "cupti_bridge/functions.h"
#include "cupti_bridge/graphs.h"
#include "cupti_bridge/launches.h"
#include "cupti_bridge/other_tools.h"
#include "cupti_bridge/streams.h"
#include "cupti_bridge/tracing.h"
#include "recorder/capture.h"
#include "recorder/guest.h"
#include "recorder/stacks.h"

#include <stdlib.h>

enum { RECENT_KERNELS = 32, NOT_READY = 600 };

/* A runtime call makes driver calls inside it. The outermost one that gives work stands for it. */
struct cuda_thread {
  size_t depth;
  size_t launch_depth;  /* 0 if there is no such call */
  size_t counted_depth; /* likewise */
  uint32_t generation;  /* of the functions, when it last looked */
  struct cuda_launch launch;
  struct call calls[MOST_CALL_DEPTH];
  const struct kernel_name *recent_kernels[RECENT_KERNELS];
  /* Calls that are watched until they work are not among `calls`. One may be running. */
  struct trial {
    uint32_t number;
    uint64_t start;
    bool was_passed_on;
  } trial;
};

/* The recorder's pointer puts all of this library's thread storage in the C library's small static
 * reserve, and a library that does not fit there fails to load. So this is on the heap. */
static _Thread_local struct cuda_thread *this_thread;
static _Thread_local bool this_thread_ignored;
static struct os_thread_key thread_end;

static uint32_t recorded_calls_running;
static bool is_stopped;
static bool flushes_after_waits;
static const char *waiting_tool;

static void forget_thread(void *thread) {
  this_thread = NULL;
  free(thread);
}

__attribute__((constructor)) static void watch_for_ends(void) {
  os_thread_key_create(&thread_end, forget_thread);
}

static struct cuda_thread *current_thread(void) {
  if (UNLIKELY(!this_thread)) {
    os_thread_key_set(&thread_end, this_thread = calloc(1, sizeof *this_thread));
    if (!this_thread)
      recorder_count_dropped(clock_ticks());
  }
  return this_thread;
}

/* CUPTI keeps one copy of each name, but may reuse its place once a module is unloaded. */
static const struct kernel_name *kernel_named(struct cuda_thread *thread, const char *symbol) {
  const struct kernel_name **recent =
      &thread->recent_kernels[codec_recent_slot((uintptr_t)symbol) % RECENT_KERNELS];
  if (!*recent || strcmp((*recent)->text, symbol) != 0)
    *recent = kernel_name_intern(symbol);
  return *recent;
}

static void begin_launch(struct cuda_thread *thread, const struct call *call, enum role role,
                         const struct api_callback *data, uint64_t stack) {
  struct cuda_launch *launch = &thread->launch;
  uint64_t queued = cupti_now();
  thread->launch_depth = thread->depth;
  if (tracing_has_records() && UNLIKELY(!other_tools_left_clock(queued)))
    tracing_yield();
  if (UNLIKELY(!tracing_has_records())) {
    *launch = (struct cuda_launch){0};
    return;
  }
  /* A launch into a stream that is being captured runs only as part of its graph. */
  bool may_be_captured = graphs_are_captured();
  bool named = role == ROLE_KERNEL && data->symbol_name && call->writer && !may_be_captured;
  const struct kernel_name *kernel = named ? kernel_named(thread, data->symbol_name) : NULL;
  bool recorded =
      kernel ? kernel->wanted && selection_takes_launch(call->span.start) : call->writer != NULL;
  *launch = (struct cuda_launch){.correlation = data->correlation,
                                 .outer_correlation = data->correlation,
                                 .thread = call->writer ? call->writer->thread : 0,
                                 .stack = stack_narrow(stack),
                                 .function = (uint16_t)call->function,
                                 .recorded = recorded,
                                 .unfiltered = !kernel,
                                 .submitted = kernel && recorded,
                                 .awaited = recorded && role != ROLE_ALLOCATION && !may_be_captured,
                                 .synchronous = role == ROLE_SYNCHRONOUS_COPY,
                                 .kernel = kernel,
                                 .call = call->span,
                                 .queued = queued};
  launch->submitted &= launch_remember(launch);
}

/* The records of a launch may carry the id of the driver's call inside it. */
static void follow_into_driver(struct cuda_thread *thread, const struct api_callback *data) {
  struct cuda_launch *launch = &thread->launch;
  if (!launch->function || data->correlation == launch->correlation)
    return;
  if (launch->correlation == launch->outer_correlation)
    launch_stop_awaiting(launch->correlation);
  launch->correlation = data->correlation;
  launch->submitted &= launch_remember(launch);
}

static void end_launch(struct cuda_thread *thread, const struct call *call, enum role role,
                       bool succeeded) {
  const struct cuda_launch *launch = &thread->launch;
  thread->launch_depth = 0;
  if (!launch->function || !call->writer)
    return;
  if (!succeeded)
    launch_stop_awaiting(launch->correlation);
  else if (launch->submitted)
    launch_submit(launch, call->span);
  else if (role == ROLE_COPY || role == ROLE_SYNCHRONOUS_COPY)
    launch_set_duration(launch->correlation, call->span.duration);
}

static bool may_wait(enum role role) {
  return role == ROLE_SYNCHRONOUS_COPY || (role >= ROLE_AWAIT_EVENT && role <= ROLE_AWAIT_DEVICE);
}

/* CUPTI may be flushed here, but not in its callback for a context's end. */
static void prepare_for(enum role role) {
  if (role == ROLE_START_PROFILER)
    capture_by_api(true);
  else if (role == ROLE_STOP_PROFILER || role == ROLE_END_CONTEXT)
    tracing_flush();
  else if (role >= ROLE_INSTANTIATE && role <= ROLE_ADD_CONDITION)
    tracing_see_graph(role == ROLE_ADD_CONDITION);
}

static void enter(struct cuda_thread *thread, uint32_t number, const struct api_callback *data) {
  const struct cuda_function *function = &cuda_functions[number];
  enum role role = function->role;
  if (UNLIKELY(role_is_always_needed(role)) && !thread->depth)
    prepare_for(role);
  if (UNLIKELY(thread->depth == MOST_CALL_DEPTH)) {
    limit_passed(LIMIT_CALL_DEPTH);
    return;
  }
  thread->trial.was_passed_on |= role_is_passed_on(role);
  bool begins_launch = role_has_records(role) && !thread->launch_depth;
  uint64_t stack = begins_launch ? stack_before_call() : GTAP_UNKNOWN;
  struct call *call = &thread->calls[thread->depth++];
  *call = call_begin(number, function->interest);
  if (call->writer)
    FETCH_ADD(recorded_calls_running, 1);
  if (may_wait(role) && thread->depth == 1)
    saving_enter_wait(false);
  if (begins_launch)
    begin_launch(thread, call, role, data, stack);
  else if (role_has_records(role))
    follow_into_driver(thread, data);
  /* Only the driver's call is sure to have a context. */
  if (UNLIKELY(counting_wanted) && role == ROLE_KERNEL && !is_of_runtime(number) &&
      thread->launch.submitted && !thread->counted_depth &&
      counting_begin(data->context, thread->launch.kernel->text, launch_id(&thread->launch)))
    thread->counted_depth = thread->depth;
}

/* Runtime errors are stored negated, since the two APIs have different names for one number. */
static int64_t status_of(uint32_t number, const struct api_callback *data) {
  bool has_status = data->result && cuda_functions[number].role != ROLE_NO_STATUS;
  int status = has_status ? *(const int *)data->result : 0;
  if (status == NOT_READY)
    return 0;
  return is_of_runtime(number) ? -(int64_t)status : status;
}

/* Ends the innermost call. */
static struct call *end_call(struct cuda_thread *thread, bool succeeded, uint64_t stored_status) {
  if (UNLIKELY(thread->counted_depth == thread->depth)) {
    thread->counted_depth = 0;
    counting_end(launch_id(&thread->launch), succeeded);
  }
  struct call *call = &thread->calls[--thread->depth];
  if (call->writer)
    FETCH_ADD(recorded_calls_running, -1U);
  if (call_end(call))
    call_record(call, &stored_status, 1);
  if (thread->launch_depth == thread->depth + 1)
    end_launch(thread, call, cuda_functions[call->function].role, succeeded);
  return call;
}

/* The runtime may make the graph through either of the driver's calls, so any depth counts. */
static void follow_graphs(enum role role, const struct api_callback *data) {
  const struct instantiate_parameters *parameters = data->parameters;
  if (role == ROLE_INSTANTIATE_WITH_FLAGS)
    graphs_see_flags(parameters->flags);
  else if (role == ROLE_INSTANTIATE_WITH_STRUCT)
    graphs_see_flags(*parameters->flags_first);
}

static void end_outermost(const struct call *call, const struct api_callback *data,
                          bool succeeded) {
  enum role role = cuda_functions[call->function].role;
  if (role_is_of_streams(role) && succeeded && call->writer)
    streams_record_call(call, data);
  if (may_wait(role) && UNLIKELY(LOAD_RELAXED(flushes_after_waits)))
    tracing_flush();
  if (may_wait(role))
    saving_leave_wait();
  if (role == ROLE_BEGIN_CAPTURE && succeeded)
    graphs_begin_capture();
  else if (role == ROLE_END_CAPTURE)
    graphs_end_capture();
  else if (role == ROLE_STOP_PROFILER)
    capture_by_api(false);
  else if (role == ROLE_START && other_tools_is_jax_starting())
    tracing_give_up("JAX's profiler");
  if (UNLIKELY(LOAD_RELAXED(waiting_tool)))
    tracing_give_up(LOAD_RELAXED(waiting_tool));
}

static void leave(struct cuda_thread *thread, uint32_t number, const struct api_callback *data) {
  /* A call may have an exit and no entry, as has the one during which the bridge was loaded. */
  if (!thread->depth || thread->calls[thread->depth - 1].function != number)
    return;
  int64_t status = status_of(number, data);
  const struct call *call = end_call(thread, !status, gtap_from_signed(status));
  if (UNLIKELY(role_is_always_needed(cuda_functions[number].role)) && !status)
    follow_graphs(cuda_functions[number].role, data);
  if (!thread->depth)
    end_outermost(call, data, !status);
}

static void record_failure(const struct trial *trial, int64_t status) {
  struct call call = call_begin(trial->number, cuda_functions[trial->number].interest);
  call.span.start = trial->start;
  if (call_end(&call))
    call_record(&call, (const uint64_t[]){gtap_from_signed(status)}, 1);
}

/* For a call that did not pass its work on, so that this is all that will be seen of it. */
static void record_whole(struct cuda_thread *thread, const struct trial *trial,
                         const struct api_callback *data) {
  size_t depth = thread->depth;
  enter(thread, trial->number, data);
  if (thread->depth > depth)
    thread->calls[depth].span.start = trial->start;
  if (thread->launch_depth > depth && thread->launch.function) {
    thread->launch.call.start = trial->start;
    thread->launch.queued = GTAP_UNKNOWN;
    launch_remember(&thread->launch);
  }
  leave(thread, trial->number, data);
}

static void take_trial(struct cuda_thread *thread, uint32_t number,
                       const struct api_callback *data) {
  struct trial *trial = &thread->trial;
  if (data->site == SITE_ENTER) {
    *trial = (struct trial){.number = number, .start = clock_ticks()};
    return;
  }
  if (trial->number != number)
    return;
  int64_t status = status_of(number, data);
  if (status) {
    record_failure(trial, status);
  } else if (role_is_minor(cuda_functions[number].role) || trial->was_passed_on) {
    function_watch(number, WATCH_NEVER);
  } else {
    function_watch(number, WATCH_EVERY_CALL);
    record_whole(thread, trial, data);
  }
  trial->number = 0;
}

/* Their callbacks were switched off while they ran. None of them was being recorded. */
NEVER_INLINE void drop_calls_without_exit(struct cuda_thread *thread) {
  thread->generation = LOAD_RELAXED(functions_generation);
  while (thread->depth) {
    const struct call *call = &thread->calls[thread->depth - 1];
    if (call->writer || role_is_always_needed(cuda_functions[call->function].role))
      break;
    end_call(thread, true, GTAP_UNKNOWN);
  }
}

void calls_take(uint32_t domain, uint32_t id, const struct api_callback *data) {
  uint32_t number = id + (domain == DOMAIN_RUNTIME ? IDS_PER_DOMAIN : 0);
  bool is_entry = data->site == SITE_ENTER;
  struct cuda_thread *thread =
      this_thread_ignored || id >= IDS_PER_DOMAIN ? NULL : current_thread();
  if (UNLIKELY(id >= IDS_PER_DOMAIN) && is_entry)
    limit_passed(LIMIT_FUNCTION_IDS);
  if (!thread)
    return;
  const struct cuda_function *function = &cuda_functions[number];
  /* Pairs with the release store in functions.c. */
  if (UNLIKELY(!LOAD_ACQUIRE(function->is_described)) &&
      !function_describe(number, data->function_name))
    return;
  if (UNLIKELY(thread->generation != LOAD_RELAXED(functions_generation)))
    drop_calls_without_exit(thread);
  if (is_entry && (!LOAD_RELAXED(function->is_followed) || UNLIKELY(LOAD_RELAXED(is_stopped))))
    return;
  if (UNLIKELY(LOAD_RELAXED(function->watch) != WATCH_EVERY_CALL))
    take_trial(thread, number, data);
  else if (is_entry)
    enter(thread, number, data);
  else
    leave(thread, number, data);
}

void calls_ignore_thread(bool ignore) {
  this_thread_ignored = ignore;
}

bool calls_are_running(void) {
  return LOAD_RELAXED(recorded_calls_running);
}

void calls_give_way(const char *tool) {
  bool has_waited = EXCHANGE(waiting_tool, tool);
  if (has_waited && !calls_are_running())
    tracing_give_up(tool);
}

void calls_stop(void) {
  enum { MOST_WAITS = 20 };
  STORE_RELAXED(is_stopped, true);
  for (int waits = 0; calls_are_running() && waits < MOST_WAITS; waits++)
    os_sleep(NS_PER_MS);
}

void calls_flush_after_waits(void) {
  STORE_RELAXED(flushes_after_waits, true);
  tracing_need_calls();
}
