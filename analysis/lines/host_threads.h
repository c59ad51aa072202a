/* What is known of each of the host's threads at the current point of a walk. */
#pragma once

#include "analysis/lines/doings.h"
#include "merge/sampled_threads.h"
#include "merge/stream/event.h"
#include "merge/timeline.h"

/* At the usual rate. A thread may have moved on for so long before its sample ends. */
enum { LONGEST_BETWEEN_LOOKS_NS = 15 * NS_PER_MS };

struct host_thread {
  struct host_thread_key {
    const void *process; /* a struct process if there is one, else a struct sampled_process */
    uint64_t thread;
  } key;
  bool is_known;
  bool calls_gpu;
  bool has_own_code;
  struct interval wait; /* its latest for the device, as is the next */
  const struct own_line *wait_line;
  int64_t in_waiting_call_until;
  int64_t unrecorded_until; /* for its whole process, if it is the main thread */
  struct interval sample;   /* its latest, as is the next */
  struct doing doing;
};

struct host_threads {
  struct index all;
  struct host_thread *latest; /* spares most look-ups */
};

struct host_thread *host_thread_find(struct host_threads *threads, struct host_thread_key key);

/* Of any event but a sample. */
static inline struct host_thread *host_thread_of(struct host_threads *threads,
                                                 const struct event *event) {
  struct host_thread *latest = threads->latest;
  if (latest && latest->key.process == event->source->process &&
      latest->key.thread == event->thread)
    return latest;
  return host_thread_find(threads, (struct host_thread_key){event->source->process, event->thread});
}

struct host_thread *host_thread_sampled(struct host_threads *threads, const struct event *sample);
struct host_thread *host_thread_main(struct host_threads *threads, const struct process *process);

/* Takes in a wait. Returns false for one within another. */
bool host_thread_take_wait(struct host_thread *thread, const struct event *wait);

static inline bool host_thread_waits_at(const struct host_thread *thread, int64_t time) {
  return time >= thread->wait.start && time < thread->wait.end;
}

/* The line at which samples show a thread asleep at that time; else NULL. */
const struct own_line *host_thread_asleep_at(const struct host_thread *thread, int64_t time);

void host_threads_free(struct host_threads *threads);
