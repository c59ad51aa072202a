#include "analysis/timing/timing.h"

#include "analysis/runs.h"
#include "format/range_names.h"
#include "merge/limits.h"

/* Also extends the process's life over the interval. */
ALWAYS_INLINE struct process_timing *process_at(struct timing *timing, const struct source *source,
                                                struct interval span) {
  struct process_timing **process = &timing->processes[source->process->number];
  if (UNLIKELY(!*process)) {
    *process = NEW(struct process_timing);
    (*process)->life = NO_INTERVAL;
    (*process)->active_until = INT64_MAX;
    (*process)->stepper.first_asked = timing->query->first_step;
    (*process)->stepper.last_asked = timing->query->last_step;
    if (timing->step_lists)
      (*process)->stepper.list = &timing->step_lists[source->process->number];
  }
  if (UNLIKELY(span.start < (*process)->life.start))
    (*process)->active_until = MIN((*process)->active_until, span.start);
  (*process)->life = interval_joined((*process)->life, span);
  return *process;
}

ALWAYS_INLINE struct process_timing *process_of(struct timing *timing, const struct event *event) {
  return process_at(timing, event->source, (struct interval){event->start, event->end});
}

ALWAYS_INLINE void note_activity(struct process_timing *process, int64_t start, int64_t end) {
  if (start > process->active_until && !process->state_is_unknown)
    process->inactive_in_doubt_ns += (uint64_t)(start - process->active_until);
  process->active_until = MAX(process->active_until, end);
}

static void confirm_inactivity(struct process_timing *process) {
  process->inactive_ns += process->inactive_in_doubt_ns;
  process->inactive_in_doubt_ns = 0;
}

static void note_wait(struct process_timing *process, const struct event *wait) {
  cover_add(&process->waits, wait->start, wait->end);
  process->has_waited = true;
}

static void take_calls(void *timing, const struct event *calls) {
  struct process_timing *process = process_of(timing, calls);
  note_activity(process, calls->start, calls->end);
  if (process->calls.begun && calls->start <= process->calls.until + CLOSE_SUCCESSION_NS)
    process->inactive_in_doubt_ns = 0;
  confirm_inactivity(process);
  cover_add(&process->calls, calls->start, calls->end);
  bool is_one_call = calls->kind == EVENT_CALL || calls->kind == EVENT_OPEN_CALL;
  if (is_one_call && calls->call.function->traits & GTAP_WAITS)
    note_wait(process, calls);
}

static void begin_unknown_state(struct process_timing *process, struct interval unrecorded) {
  note_activity(process, unrecorded.start, unrecorded.start);
  process->unrecorded =
      process->state_is_unknown ? interval_joined(process->unrecorded, unrecorded) : unrecorded;
  process->state_is_unknown = true;
}

static void count_unknown_state(struct process_timing *process, int64_t until) {
  int64_t from = MAX(process->unrecorded.start, process->life.start);
  cover_add(&process->work_or_unknown, from, until);
}

static uint64_t unknown_ns(const struct process_timing *process) {
  return process->work_or_unknown.ns -
         MIN(any_work(&process->device)->ns, process->work_or_unknown.ns);
}

/* What a flight recorder overwrote lies before the process's first event, and is no part of its
 * life. */
static void take_omission(void *timing, const struct event *omission) {
  struct interval span = {omission->start, omission->end};
  bool overwritten = omission->range.reason == OMITTED_BY_OVERWRITING;
  struct process_timing *process =
      process_at(timing, omission->source, overwritten ? NO_INTERVAL : span);
  missing_add(&process->missing, (enum missing_cause)omission->range.reason);
  begin_unknown_state(process, span);
}

static void take_leftover(void *timing, const struct event *leftover) {
  struct process_timing *process = process_at(timing, leftover->source, NO_INTERVAL);
  leftovers_take(&process->leftovers, leftover);
  if (leftovers_may_run_at(&process->leftovers, leftover->start))
    begin_unknown_state(process, (struct interval){leftover->start, leftover->start});
}

static void take_wait(void *timing, const struct event *call) {
  note_wait(process_of(timing, call), call);
}

static void take_launch(void *timing, const struct event *launch) {
  if (!command_is_work(launch->command))
    return;
  int64_t enqueued = launch->execution.enqueued;
  struct process_timing *process =
      process_at(timing, launch->source, (struct interval){enqueued, launch->end});
  if (process->has_waited)
    process->first_after_wait = launch->execution.number;
  process->has_waited = false;
  /* CUDA's records do not have the length of the call, so take_wait is not enough. */
  if (launch->command->blocking)
    cover_add(&process->waits, enqueued, launch->end);
}

/* The time before this work is not known to be a gap. */
static void take_work_in_unknown_state(struct process_timing *process, struct work *work) {
  count_unknown_state(process, work->start);
  if (!any_work(&process->device)->begun)
    process->unknown_before_work_ns = unknown_ns(process);
  process->unknown_between_work_ns = unknown_ns(process) - process->unknown_before_work_ns;
  if (work->enqueued >= process->unrecorded.end &&
      !leftovers_may_run_at(&process->leftovers, work->start)) {
    process->state_is_unknown = false;
    work->missing_since = process->unrecorded.start;
  }
}

static void take_work(struct process_timing *process, struct work *work) {
  const struct cover *busy = any_work(&process->device);
  note_activity(process, work->start, work->end);
  if (UNLIKELY(!busy->begun))
    process->first_work = work->start;
  if (UNLIKELY(process->state_is_unknown))
    take_work_in_unknown_state(process, work);
  if (work->kind == WORK_TRANSFER)
    cover_add(&process->transfers, work->start, work->end);
  if (work->kind == WORK_COMMUNICATION)
    cover_add(&process->communication, work->start, work->end);
  device_time_add(&process->device, work);
  cover_add(&process->work_or_unknown, work->start, work->end);
  work->earlier = process->work_count++;
  stepper_take_work(&process->stepper, work);
}

static enum work_kind kind_of(const struct command *command) {
  if (gtap_is_transfer(command->kind))
    return WORK_TRANSFER;
  return command->communicates ? WORK_COMMUNICATION : WORK_COMPUTE;
}

static void take_untimed_work(struct process_timing *process, const struct event *command) {
  missing_add(&process->missing, CAUSE_UNTIMED_COMMANDS);
  begin_unknown_state(process, (struct interval){command->start, command->start + 1});
  leftovers_take_command(&process->leftovers, command);
}

static void take_command(void *state, const struct event *event) {
  const struct timing *timing = state;
  const struct command *command = event->command;
  bool is_work = command_is_work(command) && event->outcome != OUTCOME_FAILED;
  if (UNLIKELY(is_work && event->outcome != OUTCOME_TIMED)) {
    take_untimed_work(process_of(state, event), event);
    return;
  }
  /* The launch of timed work has come before it, and has made the process known. */
  struct process_timing *process = timing->processes[event->source->process->number];
  if (UNLIKELY(process && process->leftovers.occupied))
    leftovers_take_command(&process->leftovers, event);
  if (is_work)
    take_work(process ? process : process_of(state, event),
              &(struct work){event->start, event->end, event->execution.enqueued, NOTHING_MISSING,
                             command->name, kind_of(command),
                             process && process->first_after_wait == event->execution.number,
                             .device = command->device});
}

/* It counts as a call too, because its own call may be filtered out, or come after it in a run. */
static void take_build(void *timing, const struct event *build) {
  take_calls(timing, build);
  cover_add(&process_of(timing, build)->builds, build->start, build->end);
}

static void take_allocation(void *timing, const struct event *allocation) {
  process_of(timing, allocation);
}

static void take_range(void *state, const struct event *range) {
  const struct timing *timing = state;
  const char *wanted = timing->step_range ? timing->step_range : "step";
  const char *name = event_text(range, 0);
  if (range->range.kind != GTAP_RANGE_MARK && range->outcome != OUTCOME_UNFINISHED && name &&
      is_range_named(name, wanted, strlen(wanted)))
    stepper_take_range(&process_of(state, range)->stepper, wanted,
                       (struct interval){range->start, range->end},
                       range->range.kind == GTAP_RANGE_FREE);
}

/* The search for a period holds much, so it is ended as soon as it can be. */
static void end_process(void *state, const struct process *ended) {
  struct process_timing *process = ((struct timing *)state)->processes[ended->number];
  if (process)
    stepper_finish(&process->stepper);
}

void timing_begin(struct timing *timing, struct walk *walk) {
  size_t processes = walk->profile->processes.entries.count + 1;
  *timing = (struct timing){.profile = walk->profile,
                            .query = walk->query,
                            .step_range = walk->query->step_range,
                            .processes = must(calloc(processes, sizeof(void *))),
                            .missing = must(calloc(processes, sizeof(struct missing)))};
  walk_add(walk, (struct pass){.state = timing,
                               .take = {[EVENT_NOT_RECORDED] = take_omission,
                                        [EVENT_RANGE] = take_range,
                                        [EVENT_OPEN_CALL] = take_calls,
                                        [EVENT_CALL] = take_calls,
                                        [EVENT_CALL_RUN] = take_calls,
                                        [EVENT_WAIT] = take_wait,
                                        [EVENT_BUILD] = take_build,
                                        [EVENT_ALLOCATION] = take_allocation,
                                        [EVENT_LAUNCH] = take_launch,
                                        [EVENT_COMMAND] = take_command,
                                        [EVENT_LEFTOVER] = take_leftover},
                               .end_process = end_process,
                               .calls = CALLS_SUMMED});
}

static void add_to_split(struct time_split *split, struct process_timing *process,
                         struct missing missing) {
  if (process->state_is_unknown)
    count_unknown_state(process, process->life.end);
  note_activity(process, process->life.end, process->life.end);
  confirm_inactivity(process);
  uint64_t busy = any_work(&process->device)->ns;
  uint64_t wall =
      MAX((uint64_t)(process->life.end - process->life.start), busy + unknown_ns(process));
  split->processes++;
  split->wall_ns += wall;
  for (enum work_kind kind = 0; kind < WORK_KINDS; kind++)
    split->parts[kind] += exposed_ns(&process->device, kind);
  bool knows_idleness = !(missing.effects & MISSING_COMMANDS);
  split->parts[PART_NOT_RECORDED] += knows_idleness ? unknown_ns(process) : wall - busy;
  split->parts[PART_IDLE] += knows_idleness ? wall - busy - unknown_ns(process) : 0;
  split->overlapped_communication_ns +=
      process->communication.ns - exposed_ns(&process->device, WORK_COMMUNICATION);
  split->builds_ns += process->builds.ns;
  split->host_waiting_ns += process->waits.ns;
  split->idle_without_calls_ns += process->inactive_ns;
}

static void take_means(struct time_split *split, unsigned missing) {
  uint64_t count = MAX(split->processes, 1);
  /* What rounding leaves over goes to a part that is there. */
  size_t last =
      split->parts[PART_IDLE] || !split->parts[PART_NOT_RECORDED] ? PART_IDLE : PART_NOT_RECORDED;
  split->wall_ns /= count;
  split->parts[last] = split->wall_ns;
  for (size_t part = 0; part < PART_COUNT; part++) {
    if (part == last)
      continue;
    split->parts[part] /= count;
    split->parts[last] -= split->parts[part];
  }
  split->overlapped_communication_ns /= count;
  split->builds_ns /= count;
  split->host_waiting_ns = missing & MISSING_CALLS ? GTAP_UNKNOWN : split->host_waiting_ns / count;
  split->idle_without_calls_ns = missing & (MISSING_CALLS | MISSING_COMMANDS)
                                     ? GTAP_UNKNOWN
                                     : split->idle_without_calls_ns / count;
}

const struct steps *timing_steps_of(const struct timing *timing,
                                    const struct process_timing *process) {
  const struct steps *steps = &process->stepper.result;
  return steps->count < 2 || (timing->step_range && !steps->range) ? NULL : steps;
}

size_t timing_step_leader(const struct timing *timing, size_t process) {
  const struct steps *own =
      timing->processes[process] ? &timing->processes[process]->stepper.result : NULL;
  bool has_own = own && own->count >= 2 && (own->range || !timing->steps->range);
  return has_own ? process : timing->steps_of->number;
}

static void consider_steps(struct timing *timing, const struct process *candidate) {
  struct process_timing *process = timing->processes[candidate->number];
  struct steps *steps = &process->stepper.result;
  if (!timing_steps_of(timing, process))
    return;
  const struct process_timing *best =
      timing->steps ? timing->processes[timing->steps_of->number] : NULL;
  if (best && exposed_ns(&process->device, WORK_COMPUTE) < exposed_ns(&best->device, WORK_COMPUTE))
    return;
  if (timing->missing[candidate->number].effects & MISSING_COMMANDS)
    steps_doubt_idle_time(steps);
  timing->steps = steps;
  timing->steps_of = candidate;
}

void timing_end(struct timing *timing) {
  const struct profile *profile = timing->profile;
  struct interval *lives = must(calloc(profile->processes.entries.count + 1, sizeof *lives));
  unsigned missing_in_split = 0;
  uint64_t past_search = 0;
  FOR_EACH (entry, profile->processes.entries) {
    const struct process *described = *entry;
    struct process_timing *process = timing->processes[described->number];
    struct missing *missing = &timing->missing[described->number];
    *missing = process ? process->missing : (struct missing){0};
    missing_add_from_files(missing, described);
    timing->missing_in_any.causes |= missing->causes;
    timing->missing_in_any.effects |= missing->effects;
    lives[described->number] = process ? process->life : NO_INTERVAL;
    end_process(timing, described);
    if (!process || !any_work(&process->device)->begun)
      continue;
    add_to_split(&timing->split, process, *missing);
    missing_in_split |= missing->effects;
    consider_steps(timing, described);
    past_search += process->stepper.result.is_past_search;
  }
  if (!timing->steps && !timing->step_range)
    limits_pass(timing->profile, LIMIT_STEP_SEARCH, past_search);
  struct time_split *split = &timing->split;
  take_means(split, missing_in_split);
  split->between_runs_ns = time_between_runs(profile, lives);
  split->wall_ns += split->between_runs_ns;
  split->parts[PART_NOT_RECORDED] += split->between_runs_ns;
  free(lives);
}

void timing_free(struct timing *timing) {
  for (size_t at = 0; at < timing->profile->processes.entries.count; at++) {
    if (timing->processes[at])
      index_free(&timing->processes[at]->leftovers.queues);
    free(timing->processes[at]);
  }
  free(timing->processes);
  free(timing->missing);
}

uint64_t timing_active_ns(const struct process_timing *process) {
  const struct cover *busy = any_work(&process->device);
  uint64_t span = busy->begun ? (uint64_t)(busy->until - process->first_work) : 0;
  return span - MIN(process->unknown_between_work_ns, span);
}

bool timing_is_partial(const struct timing *timing, const struct process *described) {
  const struct process_timing *process = timing->processes[described->number];
  if (!process)
    return false;
  return timing->missing[described->number].effects & MISSING_COMMANDS ||
         is_more_than_negligible(process->unknown_between_work_ns, timing_active_ns(process));
}
