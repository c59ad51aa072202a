#include "analysis/totals/attribution.h"

#include "analysis/cover.h"

/* Launches come before a range that begins at their instant, and are inside it. */
struct launch_sum {
  uint64_t ns;
  int64_t last_instant;
  uint64_t ns_before_it;
};

struct thread_launches {
  struct thread_launches_key {
    const struct process *process;
    uint64_t thread;
  } key;
  struct launch_sum sum;
};

struct attributed_range {
  int64_t end;
  const struct launch_sum *sum;
  uint64_t ns_at_start;
  uint64_t unrecorded_at_start;
  struct inside_ranges *inside;
};

struct process_launches {
  struct launch_sum sum;
  struct cover unrecorded;
  struct thread_launches *recent;
  ARRAY(struct attributed_range) open; /* a heap, with the earliest end first */
};

ALWAYS_INLINE struct process_launches *process_of(struct attribution *attribution,
                                                  const struct event *event) {
  size_t number = event->source->process->number;
  while (UNLIKELY(attribution->processes.count <= number))
    APPEND(attribution->processes, NEW(struct process_launches));
  return attribution->processes.items[number];
}

ALWAYS_INLINE struct launch_sum *thread_sum(struct attribution *attribution,
                                            struct process_launches *process,
                                            const struct event *event) {
  if (!process->recent || process->recent->key.thread != event->thread) {
    struct thread_launches_key key = {event->source->process, event->thread};
    process->recent = index_entry(&attribution->sums, &key, sizeof key, sizeof *process->recent);
  }
  return &process->recent->sum;
}

/* No hole that has been added may begin after `time`. */
static uint64_t unrecorded_before(const struct process_launches *process, int64_t time) {
  const struct cover *holes = &process->unrecorded;
  return holes->ns - (holes->begun && holes->until > time ? (uint64_t)(holes->until - time) : 0);
}

static void close_earliest(struct process_launches *process) {
  struct attributed_range *heap = process->open.items;
  struct inside_ranges *inside = heap[0].inside;
  inside->device_ns += heap[0].sum->ns - heap[0].ns_at_start;
  inside->unrecorded_ns += unrecorded_before(process, heap[0].end) - heap[0].unrecorded_at_start;
  struct attributed_range moving = heap[--process->open.count];
  size_t at = 0;
  for (size_t child = 1; child < process->open.count; child = 2 * at + 1) {
    child += child + 1 < process->open.count && heap[child + 1].end < heap[child].end;
    if (heap[child].end >= moving.end)
      break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = moving;
}

ALWAYS_INLINE void close_ended(struct process_launches *process, int64_t time) {
  while (process->open.count && process->open.items[0].end < time)
    close_earliest(process);
}

ALWAYS_INLINE void add_launch(struct launch_sum *sum, const struct event *launch) {
  if (sum->last_instant != launch->execution.enqueued)
    sum->ns_before_it = sum->ns;
  sum->last_instant = launch->execution.enqueued;
  sum->ns += event_ns(launch);
}

static void take_launch(void *attribution, const struct event *launch) {
  struct process_launches *process = process_of(attribution, launch);
  close_ended(process, launch->execution.enqueued);
  add_launch(&process->sum, launch);
  add_launch(thread_sum(attribution, process, launch), launch);
}

static void take_omission(void *attribution, const struct event *omission) {
  struct process_launches *process = process_of(attribution, omission);
  close_ended(process, omission->start);
  cover_add(&process->unrecorded, omission->start, omission->end);
}

struct pass attribution_pass(struct attribution *attribution) {
  return (struct pass){
      .state = attribution,
      .take = {[EVENT_NOT_RECORDED] = take_omission, [EVENT_LAUNCH] = take_launch}};
}

void attribution_open(struct attribution *attribution, const struct event *range,
                      struct inside_ranges *inside) {
  struct process_launches *process = process_of(attribution, range);
  close_ended(process, range->start);
  bool of_thread = range->range.kind == GTAP_RANGE_NESTED && range->thread != GTAP_UNKNOWN;
  const struct launch_sum *sum =
      of_thread ? thread_sum(attribution, process, range) : &process->sum;
  struct attributed_range opened = {
      .end = range->end,
      .sum = sum,
      .ns_at_start = sum->last_instant == range->start ? sum->ns_before_it : sum->ns,
      .unrecorded_at_start = unrecorded_before(process, range->start),
      .inside = inside};
  APPEND(process->open, opened);
  struct attributed_range *heap = process->open.items;
  for (size_t at = process->open.count - 1; at && opened.end < heap[(at - 1) / 2].end;) {
    heap[at] = heap[(at - 1) / 2];
    heap[at = (at - 1) / 2] = opened;
  }
}

void attribution_end(struct attribution *attribution) {
  FOR_EACH (process, attribution->processes) {
    close_ended(*process, INT64_MAX);
    free((*process)->open.items);
    free(*process);
  }
  free(attribution->processes.items);
  index_free(&attribution->sums);
}
