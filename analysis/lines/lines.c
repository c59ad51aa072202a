#include "analysis/lines/lines.h"

#include "merge/own_code.h"

enum { RECENT_LINES = 256 };

/* Where a stack was counted last. It spares two look-ups for each event. */
struct recent_line {
  const struct stack *stack;
  const struct own_line *line;
  struct line_row *row; /* may be NULL, or of another line or process */
};

static struct line_row *row_in(struct index *rows, const struct lines *lines,
                               const struct own_line *line, const struct process *process) {
  struct line_row_key key = {line, lines->by_process ? process : NULL};
  return index_entry(rows, &key, sizeof key, sizeof(struct line_row));
}

struct line_row *lines_row(struct lines *lines, const struct own_line *line,
                           const struct process *process) {
  return row_in(&lines->rows, lines, line, process);
}

static bool is_in_guessed_package(const struct stack_owner *owner) {
  return owner->is_guess && owner->line->key.file;
}

ALWAYS_INLINE struct recent_line *recent_for(struct lines *lines, const struct stack *stack) {
  struct recent_line *recent = &lines->recent[(uintptr_t)stack / sizeof *stack % RECENT_LINES];
  if (UNLIKELY(recent->stack != stack)) {
    const struct stack_owner *owner = stack_owner(lines->profile, stack);
    *recent = (struct recent_line){stack, owner->line, NULL};
    lines->has_stacks |= stack != NULL;
    lines->package_calls_gpu |= is_in_guessed_package(owner);
  }
  return recent;
}

ALWAYS_INLINE struct line_row *row_for(struct lines *lines, struct recent_line *recent,
                                       const struct own_line *line, const struct event *event) {
  const struct process *process = event->source->process;
  if (UNLIKELY(!recent->row || recent->row->key.line != line ||
               (lines->by_process && recent->row->key.process != process)))
    recent->row = lines_row(lines, line, process);
  return recent->row;
}

/* A framework's own thread works for the line at which the main thread waits for it. Samples cannot
 * tell that from a sleep. In Python the collector can, and has already looked. */
static const struct own_line *line_waiting_for(struct lines *lines, const struct event *event,
                                               int64_t time) {
  const struct host_thread *main = host_thread_main(&lines->threads, event->source->process);
  if (host_thread_waits_at(main, time))
    return main->wait_line;
  return has_python_frames(event_stack(event)) ? NULL : host_thread_asleep_at(main, time);
}

/* For a call that began at `start`. Gives the row only if the event is selected. */
ALWAYS_INLINE struct line_row *take_call_site(struct lines *lines, const struct event *event,
                                              const struct stack *stack, int64_t start,
                                              const struct own_line **line) {
  struct recent_line *recent = recent_for(lines, stack);
  *line = recent->line;
  if (stack) {
    struct host_thread *thread = host_thread_of(&lines->threads, event);
    thread->calls_gpu = true;
    thread->has_own_code |= *line != NULL;
    if (UNLIKELY(!thread->has_own_code))
      *line = line_waiting_for(lines, event, start);
  }
  return event->selected ? row_for(lines, recent, *line, event) : NULL;
}

static void take_launch(void *state, const struct event *launch) {
  struct lines *lines = state;
  const struct command *command = launch->command;
  if (!command_is_work(command))
    return;
  int64_t time = launch->execution.enqueued;
  const struct own_line *line = NULL;
  struct line_row *row = take_call_site(lines, launch, command->stack, time, &line);
  if (UNLIKELY(line != recent_for(lines, command->stack)->line) && launch->kind == EVENT_LAUNCH)
    map_put(&lines->borrowed_lines, launch->execution.number, (void *)line);
  if (!row)
    return;
  row->launches += command->kernel || command->kind == GTAP_KIND_COMMAND_BUFFER;
  row->transfers += gtap_is_transfer(command->kind);
  row->device_ns += launch->outcome == OUTCOME_TIMED ? event_ns(launch) : 0;
}

const struct own_line *lines_line_of(struct lines *lines, const struct event *command) {
  const struct own_line *line = recent_for(lines, command->command->stack)->line;
  return line ? line : map_get(&lines->borrowed_lines, command->execution.number);
}

const struct own_line *lines_line_of_call(struct lines *lines, const struct event *event) {
  const struct stack *stack = event_stack(event);
  const struct own_line *line = recent_for(lines, stack)->line;
  if (line || !stack || host_thread_of(&lines->threads, event)->has_own_code)
    return line;
  return line_waiting_for(lines, event,
                          event->kind == EVENT_LAUNCH ? event->execution.enqueued : event->start);
}

static void take_command(void *state, const struct event *command) {
  struct lines *lines = state;
  if (UNLIKELY(command->outcome == OUTCOME_UNFINISHED))
    take_launch(lines, command);
  if (UNLIKELY(lines->borrowed_lines.count))
    map_take(&lines->borrowed_lines, command->execution.number);
}

static void take_wait(void *state, const struct event *wait) {
  struct lines *lines = state;
  struct host_thread *thread = host_thread_of(&lines->threads, wait);
  lines->has_own_waits = true;
  if (!host_thread_take_wait(thread, wait))
    return;
  struct line_row *row =
      take_call_site(lines, wait, wait->call.stack, wait->start, &thread->wait_line);
  if (row) {
    row->waits++;
    row->wait_ns += event_ns(wait);
  }
  if (row && lines->observer.take_wait)
    lines->observer.take_wait(lines->observer.state, wait, row->key.line);
}

/* A call that never returned or ran out of time has no record as a wait. Nor have those of a
 * runtime whose own calls cannot be seen. */
static void take_call(void *state, const struct event *call) {
  struct lines *lines = state;
  if (!(call->call.function->traits & GTAP_WAITS))
    return;
  struct host_thread *thread = host_thread_of(&lines->threads, call);
  thread->in_waiting_call_until = MAX(thread->in_waiting_call_until, call->end);
  lines->has_inner_waits |= call->call.function->traits & GTAP_INNER;
}

static void take_build_or_allocation(void *state, const struct event *event) {
  const struct stack *stack = event_stack(event);
  const struct own_line *line = NULL;
  bool is_build = event->kind == EVENT_BUILD;
  if (!stack || (!is_build && event->allocation.freed))
    return;
  struct line_row *row = take_call_site(state, event, stack, event->start, &line);
  if (row) {
    row->builds += is_build;
    row->allocations += !is_build;
  }
}

static void count_sample(struct lines *lines, const struct event *sample,
                         const struct own_line *line, bool is_in_front, uint64_t ns) {
  struct sample_totals *totals = &lines->samples;
  enum gtap_thread_state state = sample->sample.state;
  totals->count++;
  totals->state_ns[state] += ns;
  if (!sample->sample.stack) {
    totals->unseen[sample->sample.unseen]++;
    totals->unseen_ns[sample->sample.unseen] += ns;
    return;
  }
  totals->with_stack++;
  if (!line) {
    totals->elsewhere_ns += ns;
    return;
  }
  bool is_guess = is_in_guessed_package(stack_owner(lines->profile, sample->sample.stack));
  struct line_row *row = row_in(is_guess ? &lines->package_rows : &lines->rows, lines, line,
                                sample->sample.thread->key.process->recorder);
  row->state_ns[state] += ns;
  row->background_ns += !is_in_front && is_blocked(state) ? ns : 0;
}

/* A worker that only marks ranges has a file too, and does not lead. */
static bool leads_program(const struct sampled_thread *thread) {
  const struct process *process = thread->key.process->process;
  return process && is_main_thread(thread) && (process->has_devices || !process->parent);
}

/* A shell may have run in the process before an exec, and mpirun only looks at the devices. */
static bool is_other_program(const struct own_line *line, const struct process *process) {
  const char *library = line->key.library;
  if (!library || !is_program(library))
    return false;
  for (size_t at = 0; process && at < process->sources.count; at++) {
    const struct source *source = process->sources.items[at];
    if (source->queues.count && source->executable && strcmp(source->executable, library) == 0)
      return false;
  }
  return true;
}

static void take_omission(void *state, const struct event *omission) {
  struct lines *lines = state;
  struct host_thread *main = host_thread_main(&lines->threads, omission->source->process);
  main->unrecorded_until = MAX(main->unrecorded_until, omission->end);
}

static void take_sample(void *state, const struct event *sample) {
  struct lines *lines = state;
  const struct sampled_process *process = sample->sample.thread->key.process;
  /* Where the process's waits are missing, they would pass for host time. */
  if (process->recorder &&
      sample->start < host_thread_main(&lines->threads, process->recorder)->unrecorded_until)
    return;
  const struct stack_owner *owner = stack_owner(lines->profile, sample->sample.stack);
  struct host_thread *thread = host_thread_sampled(&lines->threads, sample);
  bool is_in_front = thread->calls_gpu || leads_program(sample->sample.thread);
  bool is_bad_guess =
      owner->is_guess && (!is_in_front || is_other_program(owner->line, process->process));
  const struct own_line *line = is_bad_guess ? NULL : owner->line;
  lines->has_stacks |= sample->sample.stack != NULL;
  thread->has_own_code |= line != NULL;
  /* A launcher that another launcher runs sees the same threads. */
  struct interval span = {MAX(sample->start, thread->sample.end), sample->end};
  if (span.start >= span.end)
    return;
  thread->sample = span;
  thread->doing = (struct doing){line, sample->sample.state};
  bool is_users = line || (!owner->is_runtime_thread && (is_in_front || thread->has_own_code));
  enum sample_role role =
      is_in_front || !is_blocked(sample->sample.state) ? ROLE_HOST : ROLE_BACKGROUND;
  if (host_thread_waits_at(thread, sample->start) || sample->start < thread->in_waiting_call_until)
    role = ROLE_DEVICE_WAIT;
  else if (!is_users)
    role = owner->is_runtime_thread ? ROLE_RUNTIME : ROLE_OTHER;
  if (lines->observer.take_sample && sample->selected)
    lines->observer.take_sample(lines->observer.state, sample,
                                &(struct sample_use){role, line, span});
  if (role > ROLE_BACKGROUND)
    return;
  int64_t ns = MIN(span.end, lines->query->to) - MAX(span.start, lines->query->from);
  if (sample->selected && ns > 0)
    count_sample(lines, sample, line, is_in_front, (uint64_t)ns);
}

static struct pass pass_of(struct lines *lines) {
  return (struct pass){.state = lines,
                       .take = {[EVENT_NOT_RECORDED] = take_omission,
                                [EVENT_OPEN_CALL] = take_call,
                                [EVENT_CALL] = take_call,
                                [EVENT_BUILD] = take_build_or_allocation,
                                [EVENT_ALLOCATION] = take_build_or_allocation,
                                [EVENT_LAUNCH] = take_launch,
                                [EVENT_COMMAND] = take_command,
                                [EVENT_WAIT] = take_wait,
                                [EVENT_SAMPLE] = take_sample},
                       .calls = CALLS_SUMMED};
}

void lines_begin(struct lines *lines, struct walk *walk) {
  enum grouping grouping = walk->query->grouping;
  *lines = (struct lines){.profile = walk->profile,
                          .query = walk->query,
                          .by_process = grouping == BY_PROCESS || grouping == BY_SOURCE,
                          .recent = must(calloc(RECENT_LINES, sizeof *lines->recent))};
  FOR_EACH (source, walk->profile->sources)
    lines->has_waits |= (*source)->header.signature.minor > 0;
  /* Waits are counted even in a profile without stacks. */
  walk_add(walk, pass_of(lines));
}

void lines_observe(struct lines *lines, struct walk *walk, struct line_observer observer) {
  size_t place = walk->passes.count;
  lines_begin(lines, walk);
  lines->observer = observer;
  walk->passes.items[place].selected_only = true;
}

static uint64_t seen_ns(const struct line_row *row) {
  return total_of_states(row->state_ns);
}

uint64_t line_host_ns(const struct lines *lines, const struct line_row *row) {
  return lines->samples.with_stack && row->key.line ? seen_ns(row) : GTAP_UNKNOWN;
}

/* A thread that sleeps in the background for the whole run holds nothing up. */
static uint64_t weight_of(const struct line_row *row) {
  return seen_ns(row) - MIN(row->background_ns, seen_ns(row)) + MAX(row->device_ns, row->wait_ns);
}

static int compare_rows(const void *left, const void *right) {
  const struct line_row *a = *(void *const *)left;
  const struct line_row *b = *(void *const *)right;
  if (weight_of(a) != weight_of(b))
    return COMPARE(weight_of(b), weight_of(a));
  if (seen_ns(a) != seen_ns(b))
    return COMPARE(seen_ns(b), seen_ns(a));
  if (a->key.line != b->key.line)
    return own_line_compare(a->key.line, b->key.line);
  return COMPARE(a->key.process ? a->key.process->number : SIZE_MAX,
                 b->key.process ? b->key.process->number : SIZE_MAX);
}

/* A package such as pytest only runs the user's code, and makes no GPU call without it. */
static void settle_package_rows(struct lines *lines) {
  FOR_EACH (entry, lines->package_rows.entries) {
    const struct line_row *sampled = *entry;
    if (lines->package_calls_gpu)
      add_states(lines_row(lines, sampled->key.line, sampled->key.process)->state_ns,
                 sampled->state_ns);
    else
      lines->samples.elsewhere_ns += seen_ns(sampled);
  }
}

void lines_end(struct lines *lines) {
  settle_package_rows(lines);
  host_threads_free(&lines->threads);
  lines->has_waits &= lines->has_own_waits || !lines->has_inner_waits;
  FOR_EACH (row, lines->rows.entries)
    lines->wait_count += ((const struct line_row *)*row)->waits;
  if (!lines->has_stacks) {
    index_free(&lines->rows);
    lines->rows = (struct index){0};
  }
  SORT(lines->rows.entries, compare_rows);
}

void lines_free(struct lines *lines) {
  index_free(&lines->package_rows);
  index_free(&lines->rows);
  host_threads_free(&lines->threads);
  map_free(&lines->borrowed_lines);
  free(lines->recent);
}
