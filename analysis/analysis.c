#include "analysis/analysis.h"

#include "base/files.h"

enum { TRAITS_OF_HABITS = GTAP_ENQUEUES | GTAP_CREATES | GTAP_RETAINS | GTAP_RELEASES };

bool is_communication(const char *kernel) {
  static const char *const prefixes[] = {"nccl", "rccl", "msccl"};
  kernel += starts_with(kernel, "void ") ? strlen("void ") : 0;
  for (size_t at = 0; at < COUNT_OF(prefixes); at++)
    if (starts_with(kernel, prefixes[at]))
      return true;
  return false;
}

bool has_every_call(const struct process *process) {
  static const char *const filters[] = {"calls",    "exclude-calls", "device-only", "delay",
                                        "duration", "capture-range", "paused"};
  FOR_EACH (entry, process->sources) {
    const struct source *source = *entry;
    for (size_t at = 0; at < COUNT_OF(filters); at++)
      if (source_setting(source, filters[at]))
        return false;
    if (source->header.dropped_records || source->header.overwritten_records ||
        source->header.filtered_commands || source_lost_chunks(source))
      return false;
  }
  return true;
}

ALWAYS_INLINE struct process_analysis *
process_of(struct analysis *analysis, const struct source *source, int64_t start, int64_t end) {
  struct process_analysis **process = &analysis->processes[source->process->number];
  if (UNLIKELY(!*process)) {
    *process = NEW(struct process_analysis);
    (*process)->life = (struct interval){start, end};
  }
  (*process)->life =
      (struct interval){MIN((*process)->life.start, start), MAX((*process)->life.end, end)};
  return *process;
}

static struct stretch stretch_of(const struct origin *origin, const char *name) {
  return (struct stretch){origin->start, origin->start + (int64_t)origin->duration,
                          (int64_t)origin->duration, name, WORK_COMPUTE};
}

static void close_calls(struct process_analysis *process) {
  if (process->open_calls.name)
    flow_add(&process->flow, STREAM_CALLS, process->open_calls);
  process->open_calls.name = NULL;
}

static void add_calls(struct process_analysis *process, struct stretch stretch) {
  struct stretch *open = &process->open_calls;
  if (!open->name || stretch.start > open->end + CLOSE_SUCCESSION_NS || stretch.end < open->start) {
    close_calls(process);
    *open = stretch;
  } else {
    open->start = MIN(open->start, stretch.start);
    open->end = MAX(open->end, stretch.end);
    open->name = stretch.mark > open->mark ? stretch.name : open->name;
    open->mark = MAX(open->mark, stretch.mark);
  }
}

static void take_call_run(void *context, const struct source *source, const struct call_run *run) {
  const char *longest = api_function(source->api, run->longest_function)->name;
  add_calls(
      process_of(context, source, run->start, run->end),
      (struct stretch){run->start, run->end, (int64_t)run->longest_ns, longest, WORK_COMPUTE});
}

static void take_call(void *context, const struct call_event *call) {
  struct stretch stretch = stretch_of(&call->origin, call->function->name);
  struct process_analysis *process =
      process_of(context, call->origin.source, stretch.start, stretch.end);
  add_calls(process, stretch);
  if (call->function->traits & GTAP_WAITS)
    flow_add(&process->flow, STREAM_WAITS, stretch);
  if (call->function->traits & TRAITS_OF_HABITS)
    habits_take_call(&process->habits, call);
}

static enum work work_of(struct analysis *analysis, const char *kernel) {
  if (kernel && analysis->classified != kernel)
    analysis->its_work =
        is_communication(analysis->classified = kernel) ? WORK_COMMUNICATION : WORK_COMPUTE;
  return kernel ? analysis->its_work : WORK_TRANSFER;
}

static void take_command(void *context, const struct command_event *command) {
  const struct placement *time = &command->time;
  bool is_work = command->kernel || gtap_is_transfer(command->kind) ||
                 command->kind == GTAP_KIND_COMMAND_BUFFER;
  if (command->outcome != OUTCOME_TIMED || !is_work)
    return;
  struct stretch work = {
      time->start, time->start + time->duration, time->enqueued,
      command->kernel ? command->kernel : command_kind_names[command->kind],
      command->kind == GTAP_KIND_COMMAND_BUFFER ? WORK_COMPUTE : work_of(context, command->kernel)};
  struct process_analysis *process = process_of(context, command->source, time->enqueued, work.end);
  flow_add(&process->flow, STREAM_WORK, work);
  if (command->kernel)
    flow_add(&process->flow, STREAM_LAUNCHES,
             (struct stretch){.start = time->enqueued, .name = work.name});
  if (command->blocking)
    flow_add(&process->flow, STREAM_WAITS,
             (struct stretch){.start = time->enqueued, .end = work.end});
  if (work.work != WORK_COMMUNICATION)
    habits_take_command(&process->habits, command);
  if (command->kernel && (!process->last_kernel || work.end > process->last_kernel_end)) {
    process->last_kernel = command->kernel;
    process->last_kernel_end = work.end;
  }
}

static void take_build(void *context, const struct build_event *build) {
  struct stretch stretch = stretch_of(&build->origin, build->function->name);
  struct process_analysis *process =
      process_of(context, build->origin.source, stretch.start, stretch.end);
  flow_add(&process->flow, STREAM_BUILDS, stretch);
  habits_take_build(&process->habits, build);
}

static void take_allocation(void *context, const struct allocation_event *allocation) {
  int64_t time = allocation->origin.start;
  habits_take_allocation(&process_of(context, allocation->origin.source, time, time)->habits,
                         allocation);
}

static void take_range(void *context, const struct range_event *range) {
  const char *chosen = ((struct analysis *)context)->profile->step_range;
  struct stretch stretch = stretch_of(&range->origin, chosen ? chosen : "step");
  if (!range->is_mark && slice_equals(range->name, stretch.name))
    flow_add(&process_of(context, range->origin.source, stretch.start, stretch.end)->flow,
             STREAM_STEPS, stretch);
}

static void settle(void *context, const struct process *process, int64_t time) {
  struct process_analysis *analysed = ((struct analysis *)context)->processes[process->number];
  if (analysed) {
    close_calls(analysed);
    flow_settle(&analysed->flow, time);
  }
}

static void add_to_split(struct time_split *split, const struct process_analysis *process) {
  const struct flow *flow = &process->flow;
  uint64_t wall = MAX((uint64_t)(process->life.end - process->life.start), flow->work_or_calls.ns);
  split->processes++;
  split->wall_ns += wall;
  for (enum work work = 0; work < WORK_KINDS; work++)
    split->parts[work] += exposed_ns(&flow->device, work);
  split->overlapped_communication_ns +=
      flow->communication.ns - exposed_ns(&flow->device, WORK_COMMUNICATION);
  split->builds_ns += flow->builds.ns;
  split->host_waiting_ns += flow->waits.ns;
  split->idle_without_calls_ns += wall - flow->work_or_calls.ns;
}

static void take_means(struct time_split *split, bool knows_calls) {
  uint64_t count = MAX(split->processes, 1);
  split->parts[STEP_IDLE] = split->wall_ns /= count;
  for (enum work work = 0; work < WORK_KINDS; work++)
    split->parts[STEP_IDLE] -= split->parts[work] /= count;
  split->overlapped_communication_ns /= count;
  split->builds_ns /= count;
  split->host_waiting_ns = knows_calls ? split->host_waiting_ns / count : GTAP_UNKNOWN;
  split->idle_without_calls_ns = knows_calls ? split->idle_without_calls_ns / count : GTAP_UNKNOWN;
}

static void conclude(struct analysis *analysis) {
  uint64_t most_compute = 0;
  bool knows_calls = true;
  FOR_EACH (entry, analysis->profile->processes.entries) {
    const struct process *process = *entry;
    const struct process_analysis *analysed = analysis->processes[process->number];
    settle(analysis, process, INT64_MAX);
    if (!analysed || !any_work(&analysed->flow.device)->begun)
      continue;
    add_to_split(&analysis->time, analysed);
    knows_calls &= !source_setting(process->latest, "device-only") &&
                   !source_setting(process->latest, "calls") &&
                   !source_setting(process->latest, "exclude-calls");
    uint64_t compute = exposed_ns(&analysed->flow.device, WORK_COMPUTE);
    const struct steps *steps = &analysed->flow.stepper.result;
    if (steps->count > 1 && compute >= most_compute &&
        (steps->range || !analysis->profile->step_range)) {
      most_compute = compute;
      analysis->steps = steps;
      analysis->steps_of = process;
    }
  }
  take_means(&analysis->time, knows_calls);
}

void analysis_compute(struct analysis *analysis, struct totals *totals, struct profile *profile,
                      enum grouping grouping) {
  *analysis = (struct analysis){
      profile, must(calloc(profile->processes.entries.count + 1, sizeof(void *))), .steps = NULL};
  totals_compute_beside(totals, profile, grouping,
                        &(struct visitor){analysis, take_call, .command = take_command, take_build,
                                          take_allocation, take_range, .process_settled = settle,
                                          .call_run = take_call_run});
  conclude(analysis);
}

void analysis_free(struct analysis *analysis) {
  for (size_t at = 0; at < analysis->profile->processes.entries.count; at++) {
    if (analysis->processes[at])
      index_free(&analysis->processes[at]->habits.builds);
    free(analysis->processes[at]);
  }
  free(analysis->processes);
}
