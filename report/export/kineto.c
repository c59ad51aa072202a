/* All times are whole microseconds. Given a fraction anywhere, HTA rounds every event inwards, and
 * so takes a microsecond from each. They count from 1970, because HTA keeps small times in small
 * integers, whose sums overflow, and so that hosts can export their own ranks. */
#include "report/export/kineto.h"

#include "report/export/kineto_names.h"
#include "report/json.h"

#include <inttypes.h>

enum {
  NS_PER_MICROSECOND = 1000,
  /* Ids that no process or thread can have. */
  FIRST_DEVICE_PID = 1 << 22,
  STEPS_TID = 1 << 22,
  FREE_RANGES_TID,
  NOT_RECORDED_TID,
};

struct kineto_track {
  uint64_t pid;
  uint64_t tid;
};

/* How far the work so far reaches. */
struct work_front {
  int64_t true_ns;
  int64_t written;
};

struct kineto_stream {
  struct kineto_stream_key {
    const struct source *source;
    const struct device *device;
    uint64_t queue;
  } key;
  struct kineto_track track;
  struct work_front front;
  /* The latest commands, if they came from one range. */
  char *range;
  int64_t range_start;
  struct interval range_span;
};

struct kineto_name {
  const char *name;
  char *written;
  int64_t unwritten_ns; /* what rounding has so far taken from its total */
};

struct kineto_process {
  const struct process *process;
  uint64_t last_step;
  int64_t launched_until; /* when the work that it has launched ends */
  bool has_work;
};

struct kineto_thread {
  struct kineto_thread_key {
    const struct process *process;
    uint64_t thread;
  } key;
  int64_t waits_until;
  ARRAY(struct kept_command) launches; /* of this moment, which wait for their call */
};

struct kineto {
  const struct export_job *job;
  struct json json;
  struct kineto_account account;
  struct index processes;
  struct index threads;
  struct index streams;
  struct index devices;
  struct index names;
  ARRAY(struct kineto_thread *) launching; /* the threads with launches at the next member's time */
  int64_t launch_time;
  struct named_range range;
  struct work_front front;
  uint64_t other_calls;
  uint64_t last_step;
  int64_t latest; /* start of any event */
  struct text name;
};

static int64_t rounded(int64_t ns) {
  int64_t shifted = ns + NS_PER_MICROSECOND / 2;
  return shifted / NS_PER_MICROSECOND - (shifted % NS_PER_MICROSECOND < 0);
}

static int64_t microseconds(const struct kineto *kineto, int64_t time) {
  uint64_t origin = kineto->job->profile->origin_wall_ns;
  return (int64_t)(origin / NS_PER_MICROSECOND) +
         rounded(time + (int64_t)(origin % NS_PER_MICROSECOND));
}

static struct interval span_of(const struct kineto *kineto, int64_t start, int64_t end) {
  return (struct interval){microseconds(kineto, start), microseconds(kineto, MAX(start, end))};
}

/* Commands have the even numbers. */
static uint64_t correlation_of(const struct event *command) {
  return 2 * command->execution.number;
}

static uint64_t new_correlation(struct kineto *kineto) {
  return 2 * kineto->other_calls++ + 1;
}

/* The caller may add arguments, and must call end_event. Without a category, it names a track. */
static struct json *begin_event(struct kineto *kineto, const char *category, const char *name,
                                struct kineto_track track, struct interval span) {
  struct json *json = &kineto->json;
  fputs_unlocked(kineto->account.events++ ? "," : " ", json->out);
  kineto->latest = MAX(kineto->latest, span.start);
  json_open(json, NULL, '{');
  json_string(json, "ph", category ? "X" : "M");
  if (category)
    json_string(json, "cat", category);
  json_string(json, "name", name);
  json_unsigned(json, "pid", track.pid);
  json_unsigned(json, "tid", track.tid);
  json_signed(json, "ts", span.start);
  if (category)
    json_signed(json, "dur", span.end - span.start);
  json_open(json, "args", '{');
  return json;
}

static void end_event(struct json *json) {
  json_close(json, '}');
  json_close(json, '}');
}

static void add_if_known(struct json *json, const char *key, uint64_t number) {
  if (number != GTAP_UNKNOWN)
    json_unsigned(json, key, number);
}

static void name_track(struct kineto *kineto, struct kineto_track track, const char *name) {
  struct json *json = begin_event(kineto, NULL, track.tid ? "thread_name" : "process_name", track,
                                  span_of(kineto, 0, 0));
  json_string(json, "name", name);
  end_event(json);
}

static struct kineto_track host_track(const struct process *process, uint64_t thread) {
  return (struct kineto_track){process->key.pid,
                               thread == GTAP_UNKNOWN ? process->key.pid : thread};
}

/* Its name comes first, which also keeps the first place from a launch: HTA links none there. */
static struct kineto_process *process_of(struct kineto *kineto, const struct event *event) {
  const struct process *process = event->source->process;
  size_t known = kineto->processes.entries.count;
  struct kineto_process *entry =
      index_entry(&kineto->processes, &process, sizeof(void *), sizeof *entry);
  if (kineto->processes.entries.count > known) {
    const struct strings *arguments = &process->latest->arguments;
    entry->launched_until = INT64_MIN;
    name_track(kineto, host_track(process, 0), arguments->count ? *arguments->items : "process");
  }
  return entry;
}

static void write_step(struct kineto *kineto, struct kineto_track track, uint64_t number,
                       struct interval span) {
  OWNED char *name = format_text("ProfilerStep#%" PRIu64, number);
  end_event(begin_event(kineto, "user_annotation", name, track, span));
  kineto->last_step = MAX(kineto->last_step, number);
}

/* A step is written once something is launched in it, so the filters choose the steps too. */
static void write_step_at(struct kineto *kineto, struct kineto_process *process, int64_t time) {
  struct host_step step = step_after(kineto->job->steps, process->process, time);
  if (step.number <= process->last_step || step.span.start > time)
    return;
  process->last_step = step.number;
  kineto->account.steps++;
  write_step(kineto, host_track(process->process, STEPS_TID), step.number,
             span_of(kineto, step.span.start, step.span.end));
}

/* HTA drops the last step and all that follows it. So the last is an empty one, after everything.
 */
static void write_closing_step(struct kineto *kineto) {
  if (!kineto->processes.entries.count || !kineto->job->steps->followed)
    return;
  const struct kineto_process *first = kineto->processes.entries.items[0];
  write_step(kineto, host_track(first->process, STEPS_TID), kineto->last_step + 1,
             (struct interval){kineto->latest + 1, kineto->latest + 1});
}

static void write_call(struct kineto *kineto, const struct event *event,
                       const struct function *function, const char *name, struct interval span,
                       uint64_t correlation) {
  bool is_driver = name == function->name && function->traits & GTAP_INNER;
  struct json *json = begin_event(kineto, is_driver ? "cuda_driver" : "cuda_runtime", name,
                                  host_track(event->source->process, event->thread), span);
  json_unsigned(json, "correlation", correlation);
  if (strcmp(name, function->name) != 0)
    json_string(json, "call", function->name);
  end_event(json);
}

/* HTA needs one launch for each command, and leaves one of no length off its critical path. So the
 * first of a call's commands gets the whole call, and the others a microsecond each inside it. */
static void write_launch(struct kineto *kineto, const struct kept_command *launch, size_t place,
                         int64_t call_end) {
  const struct event *event = &launch->event;
  struct interval span = span_of(kineto, event->execution.enqueued, call_end);
  int64_t latest = MIN(span.end, microseconds(kineto, event->start)) - 1;
  span.start = MAX(span.start, MIN(span.start + (int64_t)place, latest));
  span.end = place ? span.start + 1 : MAX(span.end, span.start + 1);
  write_call(kineto, event, launch->command.function, kineto_kind_of(&launch->command).launch, span,
             correlation_of(event));
}

static struct kineto_thread *thread_of(struct kineto *kineto, const struct event *event) {
  struct kineto_thread_key key = {event->source->process, event->thread};
  return index_entry(&kineto->threads, &key, sizeof key, sizeof(struct kineto_thread));
}

/* Launches whose call is not there, as a doorbell's is not. */
static void write_lone_launches(struct kineto *kineto, int64_t now) {
  if (now == kineto->launch_time)
    return;
  FOR_EACH (thread, kineto->launching) {
    FOR_EACH (launch, (*thread)->launches)
      write_launch(kineto, launch, 0, kineto->launch_time);
    (*thread)->launches.count = 0;
  }
  kineto->launching.count = 0;
  kineto->launch_time = now;
}

static void take_launch(void *state, const struct event *launch) {
  struct kineto *kineto = state;
  if (!command_is_work(launch->command))
    return;
  struct kineto_process *process = process_of(kineto, launch);
  write_lone_launches(kineto, launch->execution.enqueued);
  write_step_at(kineto, process, launch->execution.enqueued);
  process->launched_until = MAX(process->launched_until, launch->end);
  struct kineto_thread *thread = thread_of(kineto, launch);
  if (!thread->launches.count)
    APPEND(kineto->launching, thread);
  APPEND(thread->launches, keep_command(launch));
}

/* Returns how many the call made, and says whether it waited for one. */
static size_t write_launches_of(struct kineto *kineto, const struct event *call, bool *waits) {
  struct kineto_thread *thread = thread_of(kineto, call);
  size_t written = 0;
  FOR_EACH (launch, thread->launches) {
    *waits |= launch->command.blocking;
    write_launch(kineto, launch, written++, call->end);
  }
  thread->launches.count = 0;
  return written;
}

/* HTA would count a wait for one stream as busy time, so only waits for all of them are marked. */
static bool is_wait_for_all(struct kineto *kineto, const struct event *call) {
  struct kineto_thread *thread = thread_of(kineto, call);
  int64_t work_end = process_of(kineto, call)->launched_until;
  if (work_end == INT64_MIN || work_end > call->end || call->end <= thread->waits_until)
    return false;
  thread->waits_until = call->end;
  return true;
}

static void write_wait(struct kineto *kineto, const struct event *call, struct interval span) {
  const struct function *function = call->call.function;
  uint64_t correlation = new_correlation(kineto);
  write_call(kineto, call, function, kineto_wait_name(function->name), span, correlation);
  struct json *json = begin_event(kineto, "cuda_sync", "Context Sync",
                                  (struct kineto_track){FIRST_DEVICE_PID, 0}, span);
  json_string(json, "cuda_sync_kind", "Context Sync");
  json_signed(json, "stream", -1);
  json_unsigned(json, "correlation", correlation);
  end_event(json);
}

static void take_call(void *state, const struct event *call) {
  struct kineto *kineto = state;
  const struct function *function = call->call.function;
  struct interval span = span_of(kineto, call->start, call->end);
  bool waits = function->traits & GTAP_WAITS;
  process_of(kineto, call);
  write_lone_launches(kineto, call->start);
  size_t launches = write_launches_of(kineto, call, &waits);
  if (waits && is_wait_for_all(kineto, call))
    write_wait(kineto, call, span);
  else if (!launches)
    write_call(kineto, call, function, function->name, span, new_correlation(kineto));
}

static void take_range(void *state, const struct event *range) {
  struct kineto *kineto = state;
  if (range->range.kind == GTAP_RANGE_MARK)
    return;
  const char *name = or_unknown(event_text(range, 0));
  uint64_t thread = range->range.kind == GTAP_RANGE_FREE ? FREE_RANGES_TID : range->thread;
  struct kineto_track track = host_track(process_of(kineto, range)->process, thread);
  end_event(begin_event(kineto, kineto_is_operator(name) ? "cpu_op" : "user_annotation",
                        kineto_range_name(name, &kineto->name), track,
                        span_of(kineto, range->start, range->end)));
}

static void take_omission(void *state, const struct event *omission) {
  struct kineto *kineto = state;
  OWNED char *name = format_text("not recorded: %s", omission_names[omission->range.reason]);
  struct kineto_track track = host_track(process_of(kineto, omission)->process, NOT_RECORDED_TID);
  end_event(begin_event(kineto, "user_annotation", name, track,
                        span_of(kineto, omission->start, omission->end)));
  kineto->account.holes++;
}

/* Streams count from 1, since HTA takes 0 for no stream in places. */
static struct kineto_stream *stream_of(struct kineto *kineto, const struct event *event) {
  const struct device *device = event->command->device;
  struct kineto_stream_key key = {event->source, device, event->command->queue};
  struct kineto_stream *stream = index_entry(&kineto->streams, &key, sizeof key, sizeof *stream);
  if (stream->track.tid)
    return stream;
  stream->track = (struct kineto_track){FIRST_DEVICE_PID + (device ? device->number + 1 : 0),
                                        kineto->streams.entries.count};
  stream->front = (struct work_front){INT64_MIN, INT64_MIN};
  size_t known = kineto->devices.entries.count;
  index_entry(&kineto->devices, &device, sizeof(void *), sizeof(void *));
  if (kineto->devices.entries.count > known)
    name_track(kineto, (struct kineto_track){stream->track.pid, 0},
               or_unknown(device ? device->name : NULL));
  OWNED char *name = format_text("stream %" PRIu64, stream->track.tid);
  name_track(kineto, stream->track, name);
  return stream;
}

/* What rounding takes from a command goes to the next of its name, so each total stays within half
 * a microsecond. A command is moved rather than made to overlap one that it followed. */
static struct interval place(struct kineto *kineto, struct kineto_stream *stream,
                             struct kineto_name *name, const struct event *event) {
  struct work_front *fronts[] = {&kineto->front, &stream->front};
  int64_t start =
      MAX(microseconds(kineto, event->start), microseconds(kineto, event->execution.enqueued) + 1);
  for (size_t at = 0; at < COUNT_OF(fronts); at++)
    if (event->start >= fronts[at]->true_ns)
      start = MAX(start, fronts[at]->written);
  name->unwritten_ns += event->end - event->start;
  int64_t duration = rounded(name->unwritten_ns);
  name->unwritten_ns -= duration * NS_PER_MICROSECOND;
  for (size_t at = 0; at < COUNT_OF(fronts); at++)
    *fronts[at] = (struct work_front){MAX(fronts[at]->true_ns, event->end),
                                      MAX(fronts[at]->written, start + duration)};
  return (struct interval){start, start + duration};
}

static void end_device_range(struct kineto *kineto, struct kineto_stream *stream) {
  if (stream->range)
    end_event(begin_event(kineto, "gpu_user_annotation",
                          kineto_range_name(stream->range, &kineto->name), stream->track,
                          stream->range_span));
  free(stream->range);
  stream->range = NULL;
}

static void extend_device_range(struct kineto *kineto, struct kineto_stream *stream,
                                struct interval span) {
  struct named_range range = kineto->range;
  if (stream->range && range.name && stream->range_start == range.start &&
      strcmp(stream->range, range.name) == 0) {
    stream->range_span = interval_joined(stream->range_span, span);
    return;
  }
  end_device_range(kineto, stream);
  stream->range = range.name ? must(strdup(range.name)) : NULL;
  stream->range_start = range.start;
  stream->range_span = span;
}

static void add_shape(struct json *json, const struct shape *shape) {
  uint64_t grid[3];
  uint64_t block[3];
  if (shape->global[0] == GTAP_UNKNOWN || shape->local[0] == GTAP_UNKNOWN)
    return;
  for (size_t at = 0; at < 3; at++) {
    uint64_t items = shape->global[at] == GTAP_UNKNOWN ? 1 : shape->global[at];
    block[at] = shape->local[at] == GTAP_UNKNOWN ? 1 : MAX(shape->local[at], 1);
    grid[at] = items / block[at] + (items % block[at] != 0);
  }
  json_sizes(json, "grid", grid);
  json_sizes(json, "block", block);
}

static void add_particulars(struct json *json, const struct event *event) {
  const struct command *command = event->command;
  json_unsigned(json, "duration_ns", event_ns(event));
  if (command->device)
    json_unsigned(json, "device", command->device->number);
  if (command->kernel) {
    add_shape(json, &command->shape);
    add_if_known(json, "registers per thread", command->resources.registers);
    add_if_known(json, "shared memory", command->resources.shared_bytes);
  } else if (gtap_is_transfer(command->kind) && command->bytes != GTAP_UNKNOWN) {
    json_unsigned(json, "bytes", command->bytes);
    if (event_ns(event))
      json_ratio(json, "memory bandwidth (GB/s)", (double)command->bytes, event_ns(event));
  }
}

static void take_command(void *state, const struct event *event) {
  struct kineto *kineto = state;
  const struct command *command = event->command;
  if (!command_is_work(command) || event->outcome == OUTCOME_FAILED)
    return;
  if (event->outcome != OUTCOME_TIMED) {
    kineto->account.untimed_commands++;
    return;
  }
  struct kineto_process *process = process_of(kineto, event);
  kineto->account.working_processes += !process->has_work;
  process->has_work = true;
  kineto->account.commands++;
  struct kineto_name *name =
      index_entry(&kineto->names, &command->name, sizeof(void *), sizeof *name);
  if (!name->written)
    name->written = kineto_command_name(command);
  struct kineto_stream *stream = stream_of(kineto, event);
  struct interval span = place(kineto, stream, name, event);
  extend_device_range(kineto, stream, span);
  struct json *json =
      begin_event(kineto, kineto_kind_of(command).category, name->written, stream->track, span);
  json_unsigned(json, "stream", stream->track.tid);
  json_unsigned(json, "correlation", correlation_of(event));
  add_particulars(json, event);
  end_event(json);
}

static void write_devices(struct kineto *kineto) {
  struct json *json = &kineto->json;
  json_open(json, "deviceProperties", '[');
  FOR_EACH (entry, kineto->devices.entries) {
    const struct device *device = *(const struct device **)*entry;
    if (!device)
      continue;
    json_open(json, NULL, '{');
    json_unsigned(json, "id", device->number);
    json_string(json, "name", device->name);
    add_if_known(json, "totalGlobalMem", device->memory);
    add_if_known(json, "numSms", device->compute_units);
    json_close(json, '}');
  }
  json_close(json, ']');
}

static void write_events(struct kineto *kineto) {
  struct pass pass = {.state = kineto,
                      .take = {[EVENT_NOT_RECORDED] = take_omission,
                               [EVENT_RANGE] = take_range,
                               [EVENT_OPEN_CALL] = take_call,
                               [EVENT_CALL] = take_call,
                               [EVENT_LAUNCH] = take_launch,
                               [EVENT_COMMAND] = take_command},
                      .calls = CALLS_WITHOUT_ARGUMENTS,
                      .current_range = kineto->job->steps->has_ranges ? &kineto->range : NULL,
                      .passes_over = kineto_is_operator};
  export_walk(kineto->job, pass);
  write_lone_launches(kineto, INT64_MAX);
  FOR_EACH (stream, kineto->streams.entries)
    end_device_range(kineto, *stream);
  write_closing_step(kineto);
}

struct kineto_account write_kineto(const struct export_job *job, uint64_t rank, uint64_t ranks) {
  struct kineto kineto = {.job = job, .json = {.out = job->out}, .front = {INT64_MIN, INT64_MIN}};
  fprintf(job->out, "{\"schemaVersion\": 1, \"distributedInfo\": {\"rank\": %" PRIu64, rank);
  if (ranks != GTAP_UNKNOWN)
    fprintf(job->out, ", \"world_size\": %" PRIu64, ranks);
  fputs("}, \"displayTimeUnit\": \"ms\", \"baseTimeNanoseconds\": 0, \"traceEvents\": [\n",
        job->out);
  write_events(&kineto);
  fputs("], ", job->out);
  write_devices(&kineto);
  fputs("}\n", job->out);
  FOR_EACH (name, kineto.names.entries)
    free(((struct kineto_name *)*name)->written);
  FOR_EACH (thread, kineto.threads.entries)
    free(((struct kineto_thread *)*thread)->launches.items);
  index_free(&kineto.processes);
  index_free(&kineto.threads);
  index_free(&kineto.streams);
  index_free(&kineto.devices);
  index_free(&kineto.names);
  free(kineto.launching.items);
  free(kineto.name.bytes);
  return kineto.account;
}
