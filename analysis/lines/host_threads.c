#include "analysis/lines/host_threads.h"

struct host_thread *host_thread_find(struct host_threads *threads, struct host_thread_key key) {
  struct host_thread *thread = index_entry(&threads->all, &key, sizeof key, sizeof *thread);
  if (!thread->is_known) {
    thread->is_known = true;
    thread->wait = thread->sample = NO_INTERVAL;
    thread->in_waiting_call_until = thread->unrecorded_until = INT64_MIN;
  }
  return threads->latest = thread;
}

struct host_thread *host_thread_sampled(struct host_threads *threads, const struct event *sample) {
  const struct sampled_process *sampled = sample->sample.thread->key.process;
  const void *process = sampled->process ? (const void *)sampled->process : sampled;
  return host_thread_find(threads, (struct host_thread_key){process, sample->thread});
}

struct host_thread *host_thread_main(struct host_threads *threads, const struct process *process) {
  return host_thread_find(threads, (struct host_thread_key){process, process->key.pid});
}

bool host_thread_take_wait(struct host_thread *thread, const struct event *wait) {
  bool is_within = wait->start == thread->wait.start || host_thread_waits_at(thread, wait->start);
  struct interval span = {wait->start, wait->end};
  thread->wait = is_within ? interval_joined(thread->wait, span) : span;
  if (!is_within)
    thread->wait_line = NULL;
  return !is_within;
}

const struct own_line *host_thread_asleep_at(const struct host_thread *thread, int64_t time) {
  bool is_asleep = thread->doing.state == GTAP_SLEEPING && time >= thread->sample.start &&
                   time < thread->sample.end - LONGEST_BETWEEN_LOOKS_NS;
  return is_asleep ? thread->doing.line : NULL;
}

void host_threads_free(struct host_threads *threads) {
  index_free(&threads->all);
  threads->latest = NULL;
}
