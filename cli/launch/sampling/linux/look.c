#include "cli/launch/sampling/linux/look.h"

#include "cli/launch/sampling/linux/refusals.h"
#include "cli/launch/sampling/native_frames.h"
#include "recorder/clock.h"
#include "recorder/frames.h"
#include "recorder/python_stacks.h"
#include "recorder/recorder.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>

enum {
  LONGEST_SAMPLE_NS = NS_PER_SECOND,
  /* For so long after it ran, a blocked thread is also checked for having been woken. */
  LIKELY_TO_WAKE_NS = 100 * NS_PER_MS,
  PROBE_KEPT_NS = NS_PER_SECOND,
  FRESH_ANSWER_NS = 250000,
  ATTEMPTS = 3,
};

/* What is found at one instant. */
struct finding_of_look {
  struct thread_sample sample;
  struct thread_times times;
  bool has_times;
  bool needs_perf;
  bool is_runtime_thread;
};

static bool is_older_than(uint64_t ticks, uint64_t now, uint64_t ns) {
  return now - ticks > recorder_ticks_in(ns);
}

static bool are_same_times(const struct thread_times *a, const struct thread_times *b) {
  return a->turns == b->turns && a->run_ns == b->run_ns;
}

/* Returns whether the thread is a runtime's own. */
static bool take_native_stack(const struct watched_thread *thread, const struct native_stack *stack,
                              struct thread_sample *sample) {
  sample->generation = frames_generation();
  sample->stack = native_frames_add(stack);
  sample->unseen = GTAP_UNSEEN_RACED;
  return thread->files.tid != thread->files.pid && is_started_by_runtime(stack);
}

static void write_earlier(struct watched_thread *thread) {
  if (thread->has_earlier)
    sample_file_write(&thread->identity, &thread->earlier, thread->sample.start);
  thread->has_earlier = false;
}

/* Perf's copy begins at the stack pointer. What lies below can be read for a moment longer, and
 * after that the earlier answers decide. */
static bool has_just_left(const struct watched_thread *thread, struct blocking_place *place,
                          const struct perf_answer *answer) {
  if (is_overwritten_in(place, &answer->stack))
    return true;
  bool has_left = !is_intact_now(place, &thread->process->space);
  if (os_steady_ns() - answer->steady_ns > FRESH_ANSWER_NS)
    return place->departures > 0;
  place->departures += has_left ? 1 : -1;
  return has_left;
}

void take_perf_answer(struct watched_thread *thread, uint64_t now) {
  struct perf_answer answer;
  thread->awaits_perf = false;
  thread->sample.unseen = GTAP_UNSEEN_IN_KERNEL;
  bool is_answered = perf_take(thread->probe, &answer);
  struct blocking_place *place = thread->place_at_look;
  if (is_answered && place && place->generation == frames_generation() &&
      has_just_left(thread, place, &answer)) {
    thread->sample.stack = place->stack;
    thread->sample.generation = place->generation;
  } else if (is_answered) {
    struct native_stack stack;
    unwind_stack(&thread->process->space, answer.registers, &answer.stack, &stack);
    thread->is_left_out = take_native_stack(thread, &stack, &thread->sample);
    thread->sample.start = MIN(thread->sample.start + recorder_ticks_in(answer.delay_ns), now);
  }
  write_earlier(thread);
}

/* Linux shows one state for running and for waiting to run, but it counts the wait. Samples are
 * marked as waiting until they add up to that. */
static void settle_state(struct watched_thread *thread, uint64_t end) {
  struct thread_sample *sample = &thread->sample;
  if (sample->state != GTAP_RUNNING && sample->state != GTAP_WAITING_FOR_CPU)
    return;
  double ticks_per_ns = (double)recorder_ticks_in(NS_PER_SECOND) / NS_PER_SECOND;
  int64_t span_ns = (int64_t)((double)(end - MIN(end, sample->start)) / ticks_per_ns);
  if (thread->wait_owed_ns > span_ns / 2)
    sample->state = GTAP_WAITING_FOR_CPU;
  if (sample->state == GTAP_WAITING_FOR_CPU)
    thread->wait_owed_ns -= span_ns;
}

void end_samples(struct watched_thread *thread, uint64_t end) {
  if (!thread->has_sample)
    return;
  if (thread->awaits_perf)
    take_perf_answer(thread, end);
  settle_state(thread, end);
  sample_file_write(&thread->identity, &thread->sample, end);
  thread->has_sample = false;
}

static void ask_perf(struct watched_thread *thread, struct thread_sample *sample) {
  if (!thread->probe && !(thread->probe = perf_open(thread->files.tid))) {
    if (errno == EAGAIN) {
      sample->unseen = GTAP_UNSEEN_IN_KERNEL;
    } else if (errno != ESRCH) {
      sample->unseen = GTAP_UNSEEN_NO_PERF;
      note_no_perf(thread->files.pid, errno);
    }
    return;
  }
  if (!thread->places)
    thread->places = NEW(struct blocking_places);
  thread->place_at_look = blocking_places_find(thread->places, &thread->process->space);
  perf_ask(thread->probe);
  thread->awaits_perf = true;
  thread->probe_used_at = sample->start = clock_ticks();
}

static void begin_sample(struct watched_thread *thread, struct thread_sample sample) {
  if (thread->has_sample)
    settle_state(thread, sample.start);
  thread->has_earlier = thread->has_sample;
  thread->earlier = thread->sample;
  thread->has_sample = true;
  thread->sample = sample;
  if (!thread->awaits_perf)
    write_earlier(thread);
}

static bool is_refusal(int error) {
  return error && error != ESRCH && error != EFAULT && error != ESTALE;
}

/* Returns false if the thread has run meanwhile. */
static bool has_stayed(struct watched_thread *thread, const struct blocked_call *call,
                       const struct finding_of_look *found) {
  struct thread_times times;
  struct blocked_call again;
  if (found->has_times)
    return task_read_times(&thread->files, &times) && are_same_times(&times, &found->times);
  return !task_read_call(&thread->files, &again) && !again.is_running && again.sp == call->sp &&
         again.pc == call->pc;
}

static void take_python_stack(const struct watched_thread *thread, const struct blocked_call *call,
                              const struct python_stack *stack, struct thread_sample *sample) {
  sample->generation = frames_generation();
  sample->stack = python_stack_add_places(stack);
  if (call && call->number == SYS_futex &&
      python_process_is_gil(thread->process->python.process, call->arguments[0]))
    sample->state = GTAP_WAITING_FOR_GIL;
}

/* `call` is NULL unless the thread is known to be blocked in it. Returns false if the stack changed
 * while it was read. */
static bool find_stack(struct watched_thread *thread, const struct blocked_call *call,
                       struct finding_of_look *found) {
  struct watched_process *process = thread->process;
  struct python_stack python;
  enum python_reading reading =
      python_frames_read(&process->python, thread->files.pid, thread->identity.thread, &python);
  if (reading == PYTHON_RACED)
    return true; /* it has tried again already */
  if (reading == PYTHON_FRAMES) {
    if (call && !has_stayed(thread, call, found))
      return false;
    take_python_stack(thread, call, &python, &found->sample);
    return true;
  }
  found->needs_perf = found->sample.state == GTAP_RUNNING;
  if (!call)
    return true;
  struct native_stack stack;
  unwind_stack(&process->space, (struct unwind_registers){.pc = call->pc, .sp = call->sp}, NULL,
               &stack);
  if (!has_stayed(thread, call, found))
    return false;
  found->is_runtime_thread = take_native_stack(thread, &stack, &found->sample);
  if (thread->places)
    blocking_places_add(thread->places, &stack, found->sample.stack, found->sample.generation);
  return true;
}

enum attempt_outcome { ATTEMPT_SEEN, ATTEMPT_RACED, ATTEMPT_ENDED };

static enum attempt_outcome attempt(struct watched_thread *thread, struct finding_of_look *found) {
  struct thread_sample *sample = &found->sample;
  struct blocked_call call;
  *sample = (struct thread_sample){.start = clock_ticks(), .unseen = GTAP_UNSEEN_RACED};
  int call_error = task_read_call(&thread->files, &call);
  int letter = call_error ? task_read_state(&thread->files) : '?';
  if (!letter)
    return ATTEMPT_ENDED;
  if (call_error)
    sample->state = letter == 'R' ? GTAP_RUNNING : letter == 'D' ? GTAP_IN_IO : GTAP_SLEEPING;
  else
    sample->state = call.is_running ? GTAP_RUNNING : task_blocked_state(&thread->files, &call);

  if (thread->process->settings->values[OPTION_NO_LINES].number) {
    sample->unseen = GTAP_UNSEEN_NOT_WANTED;
    return ATTEMPT_SEEN;
  }
  int error = thread->process->memory_error;
  if (!error && !find_stack(thread, call_error || call.is_running ? NULL : &call, found))
    return ATTEMPT_RACED;
  error = error ? error : call_error;
  if (!sample->stack && !found->needs_perf && is_refusal(error)) {
    sample->unseen = GTAP_UNSEEN_FORBIDDEN;
    note_no_memory_access(thread->files.pid, error);
  }
  return ATTEMPT_SEEN;
}

/* Names mostly change as a thread starts, so they are read ever more seldom. */
static void check_name(struct watched_thread *thread, uint64_t now) {
  char name[sizeof thread->identity.name];
  if (now < thread->name_due)
    return;
  thread->name_due = now + MIN((now - thread->found_at) / 2, recorder_ticks_in(NS_PER_SECOND));
  if (task_read_name(&thread->files, name) && strcmp(name, thread->identity.name) != 0) {
    memcpy(thread->identity.name, name, sizeof name);
    thread->identity.id = 0;
  }
}

/* After an exec, the thread that is looked at is the only one left. */
static void check_program(struct watched_thread *thread, uint64_t round, uint64_t now) {
  struct watched_process *process = thread->process;
  if (process->checked_round == round)
    return;
  process->checked_round = round;
  bool was_marked = process->space.mark_address;
  int error = refusal_of(GUARDED_MEMORY_READ);
  process->memory_error = error ? error : address_space_check(&process->space);
  if (process->memory_error == ESTALE) {
    end_samples(thread, now);
    watched_thread_release(thread);
    watched_process_forget_program(process);
    process->memory_error = address_space_check(&process->space);
  } else if (was_marked || process->memory_error) {
    return;
  }
  watched_process_identify(process);
  thread->identity.id = thread->name_due = 0;
  thread->found_at = now;
}

/* For a thread whose times have not changed. Returns whether its sample still holds. A running
 * thread's times only change at the kernel's tick. */
static bool carry_on(struct watched_thread *thread, uint64_t now) {
  struct thread_sample next = thread->sample;
  bool is_long = is_older_than(next.start, now, LONGEST_SAMPLE_NS);
  if (thread->awaits_perf)
    return !is_long && !perf_has_answer(thread->probe);
  if (next.state == GTAP_RUNNING || (next.stack && next.generation != frames_generation()) ||
      (!next.stack && next.unseen == GTAP_UNSEEN_RACED))
    return false;
  struct blocked_call call;
  if (next.state != GTAP_WAITING_FOR_CPU &&
      !is_older_than(thread->active_at, now, LIKELY_TO_WAKE_NS) &&
      !task_read_call(&thread->files, &call) && call.is_running)
    next.state = GTAP_WAITING_FOR_CPU;
  next.start = now;
  if (is_long || next.state != thread->sample.state)
    begin_sample(thread, next);
  return true;
}

/* A thread that lost its CPU before perf could answer is still where it was asked. */
static bool is_held_up(struct watched_thread *thread) {
  return thread->awaits_perf && perf_may_still_answer(thread->probe) &&
         task_read_state(&thread->files) == 'R';
}

/* Returns false if the thread has ended. */
static bool look_closely(struct watched_thread *thread, struct finding_of_look *found) {
  enum attempt_outcome outcome = attempt(thread, found);
  for (int count = 1; outcome == ATTEMPT_RACED && count < ATTEMPTS; count++) {
    found->has_times = task_read_times(&thread->files, &found->times);
    outcome = attempt(thread, found);
  }
  if (outcome == ATTEMPT_ENDED)
    return false;
  if (found->needs_perf)
    ask_perf(thread, &found->sample);
  begin_sample(thread, found->sample);
  thread->is_left_out = found->is_runtime_thread;
  return true;
}

static void count_times(struct watched_thread *thread, const struct finding_of_look *found) {
  if (found->has_times && thread->has_sample)
    thread->wait_owed_ns += (int64_t)(found->times.wait_ns - thread->times.wait_ns);
  thread->times = found->has_times ? found->times : thread->times;
}

void look_at(struct watched_thread *thread, uint64_t round) {
  uint64_t now = thread->looked_at = clock_ticks();
  if (thread->probe && !thread->awaits_perf &&
      is_older_than(thread->probe_used_at, now, PROBE_KEPT_NS)) {
    perf_close(thread->probe);
    thread->probe = NULL;
  }
  struct finding_of_look found = {0};
  found.has_times = task_read_times(&thread->files, &found.times);
  if (thread->has_sample && found.has_times && are_same_times(&found.times, &thread->times) &&
      carry_on(thread, now))
    return;
  thread->active_at = now;
  count_times(thread, &found);
  if (is_held_up(thread))
    return;
  if (thread->awaits_perf)
    take_perf_answer(thread, now);
  check_program(thread, round, now);
  if (thread->is_left_out || thread->process->is_left_out)
    return;
  check_name(thread, now);
  if (look_closely(thread, &found)) {
    count_times(thread, &found);
  } else {
    end_samples(thread, now);
    thread->has_ended = true;
  }
}
