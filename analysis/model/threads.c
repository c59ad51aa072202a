#include "analysis/model/threads.h"

#include "analysis/model/places.h"

enum {
  /* A thread that makes no call while others make so many is taken to wait for them. */
  CALLS_OF_A_HANDOVER = 4,
  CALLS_OF_A_LONG_SILENCE = 256, /* so is one that has work of its own */
  FEWEST_POLLS = 3,
};

typedef bool place_test(const struct host_place *place);

static bool is_asleep(const struct host_place *place) {
  return place->state == GTAP_SLEEPING;
}

static bool awaits_thread(const struct host_place *place) {
  return is_asleep(place) && awaits_others(place);
}

static bool was_mostly(const struct model_thread *thread, place_test *test) {
  int64_t balance = 0;
  FOR_EACH (entry, thread->sampled.entries) {
    const struct sampled_time *time = *entry;
    balance += test(&time->place) ? (int64_t)time->ns : -(int64_t)time->ns;
  }
  return balance > 0;
}

/* Locks and joins are not recorded. Without a sample, a thread is taken to do as it did before. */
static bool has_waited_for_others(struct model_thread *thread, uint64_t nodes) {
  uint64_t calls_of_others = nodes - thread->last.serial;
  if (thread->sampled.entries.count) {
    thread->works_alone = !was_mostly(thread, awaits_thread);
    return !thread->works_alone || calls_of_others >= CALLS_OF_A_LONG_SILENCE;
  }
  return calls_of_others >= (thread->works_alone ? CALLS_OF_A_LONG_SILENCE : CALLS_OF_A_HANDOVER);
}

/* The other thread that this one has waited for, if any. */
static struct model_thread *thread_handing_over(const struct recent_threads *recent,
                                                struct model_thread *thread, uint64_t nodes,
                                                int64_t at) {
  bool is_new = !thread->last.serial;
  if (!is_new && !has_waited_for_others(thread, nodes))
    return NULL;
  for (size_t place = 0; place < RECENT_THREADS; place++) {
    struct model_thread *other = recent->latest_first[place];
    if (other && other != thread && other->last.until <= at &&
        other->last.until > thread->last.until)
      return other;
  }
  return is_new ? recent->latest_first[0] : NULL;
}

static void move_own_samples(struct index *to, struct index *from) {
  FOR_EACH (entry, from->entries) {
    const struct sampled_time *time = *entry;
    if (!awaits_thread(&time->place))
      add_sampled_time(to, time->place, time->ns);
  }
}

/* While one thread waited for the other, only those that did not say where the time went. */
static void hand_over_samples(struct model_thread *thread, struct model_thread *other) {
  struct index running = {0};
  move_own_samples(&running, &thread->sampled);
  move_own_samples(&running, &other->sampled);
  if (!running.entries.count)
    return;
  index_free(&thread->sampled);
  index_free(&other->sampled);
  thread->sampled = running;
}

static void make_most_recent(struct recent_threads *recent, struct model_thread *thread) {
  struct model_thread *displaced = thread;
  for (size_t place = 0; place < RECENT_THREADS; place++) {
    struct model_thread *there = recent->latest_first[place];
    recent->latest_first[place] = displaced;
    displaced = there;
    if (there == thread)
      return;
  }
}

struct thread_mark switch_to_thread(struct recent_threads *recent, struct model_thread *thread,
                                    uint64_t nodes, int64_t at) {
  struct model_thread *other = thread_handing_over(recent, thread, nodes, at);
  make_most_recent(recent, thread);
  if (!other)
    return thread->last.serial ? thread->last
                               : (struct thread_mark){.until = MIN(thread->began, at)};
  hand_over_samples(thread, other);
  return other->last;
}

struct command_mark polled_command(const struct known_commands *commands,
                                   const struct model_thread *thread, struct interval stretch,
                                   bool lacks_waits) {
  int64_t ns = stretch.end - stretch.start;
  if (lacks_waits)
    return commands_ended_in(commands, stretch, UINT32_MAX);
  int64_t in_calls_ns = thread->calls.ns + MAX(thread->calls.carried_until - stretch.start, 0);
  bool polls = thread->call_runs >= FEWEST_POLLS;
  bool is_sampled = thread->sampled_until > -TIMELINE_LIMIT;
  if (is_sampled && !polls && 2 * in_calls_ns < ns && !was_mostly(thread, is_asleep))
    return (struct command_mark){0};
  int64_t delay = MAX(ns / 10, polls ? 2 * ns / ((int64_t)thread->call_runs + 1) : 0);
  struct interval just_before = {stretch.end - delay, stretch.end};
  struct command_mark ended = commands_ended_in(commands, just_before, UINT32_MAX);
  return polls || ended.thread == thread->number ? ended : (struct command_mark){0};
}
