#include "analysis/totals/attribution.h"

#include "analysis/cover.h"

enum {
  MOST_GENERATIONS = 32,
  /* A thread that waits for a helper makes no GPU calls meanwhile. One in so many of the launches
   * may still fall in such a call, since they need not all be the helper's. */
  LAUNCHES_FOR_A_STRAY_ONE = 10,
};

/* Launches come before a range that begins at their instant, and are inside it. */
struct launch_sum {
  uint64_t ns;
  int64_t last_instant;
  uint64_t ns_before_it;
};

/* Work that was launched outside any range of its own thread, and so perhaps for another. */
struct helper_work {
  uint64_t launches;
  uint64_t ns;
  uint64_t doubtful_ns;
};

/* How likely a thread in a range is to be the one that such work is for, the likeliest first. */
enum claim {
  CLAIM_WAITING,   /* it uses the GPU, but has launched nothing since its last push or pop */
  CLAIM_LAUNCHING, /* it has */
  CLAIM_BYSTANDER, /* it has never launched, and is not the main thread */
  CLAIM_COUNT
};

struct thread_launches {
  struct thread_launches_key {
    const struct process *process;
    uint64_t thread;
  } key;
  struct launch_sum sum;
  struct map groups; /* by their inside_ranges */
  size_t open_ranges;
  bool has_launched;

  enum claim claim;
  struct helper_work offered_before; /* to its claim, when it last looked */
  struct helper_work pending;        /* since its last push or pop */
  uint64_t pending_in_calls;         /* those of the launches that fell in its own calls */
  int64_t call_until;
  struct helper_work accepted;
};

/* The ranges of one name that are open on a thread, or the free ones in a process. */
struct range_group {
  struct inside_ranges *inside;
  struct thread_launches *thread; /* NULL for free ones */
  size_t open_ranges;
  int64_t until;
  uint64_t ns_at_start;
  uint64_t doubtful_at_start;
  uint64_t name; /* a hash; 0 in a process with no parent or child */
  struct range_group *next_spare;
};

/* A range, or a call that a thread makes inside one. */
struct open_span {
  int64_t end;
  struct range_group *group; /* NULL for a call */
  struct thread_launches *caller;
  uint64_t at_start; /* the time not recorded, unless it counts already; for a call, the launches */
};

/* Ranges of an ancestor that were open at a process's first launch. */
struct ancestor_ranges {
  struct inside_ranges *inside;
  int64_t until;
  uint64_t name;
  bool is_doubtful;
};

struct process_launches {
  const struct process *process;
  struct launch_sum sum;
  struct map free_groups;
  struct cover unrecorded;
  struct thread_launches *recent;
  ARRAY(struct open_span) open; /* a heap, with the earliest end first */

  size_t claimants[CLAIM_COUNT];
  struct helper_work offered[CLAIM_COUNT];
  uint64_t helper_launches;

  /* For ancestors' ranges that last through all of its launches. */
  bool has_launched;
  int64_t last_launch;
  uint64_t kept_ns; /* what its own ranges got */
  struct map names;
  ARRAY(struct ancestor_ranges) enclosing;
};

ALWAYS_INLINE struct process_launches *process_of(struct attribution *attribution,
                                                  const struct event *event) {
  const struct process *process = event->source->process;
  while (UNLIKELY(attribution->processes.count <= process->number))
    APPEND(attribution->processes, NEW(struct process_launches));
  attribution->processes.items[process->number]->process = process;
  return attribution->processes.items[process->number];
}

/* NULL if it has had no event. One that is outside the walk may share its number with another. */
static struct process_launches *launches_of(const struct attribution *attribution,
                                            const struct process *process) {
  struct process_launches *found = process->number < attribution->processes.count
                                       ? attribution->processes.items[process->number]
                                       : NULL;
  return found && found->process == process ? found : NULL;
}

ALWAYS_INLINE struct thread_launches *thread_of(struct attribution *attribution,
                                                struct process_launches *process,
                                                const struct event *event) {
  if (!process->recent || process->recent->key.thread != event->thread) {
    struct thread_launches_key key = {event->source->process, event->thread};
    process->recent = index_entry(&attribution->threads, &key, sizeof key, sizeof *process->recent);
  }
  return process->recent;
}

static bool is_main(const struct thread_launches *thread) {
  return thread->key.thread == thread->key.process->key.pid;
}

static void withdraw_claim(struct process_launches *process, struct thread_launches *thread) {
  const struct helper_work *now = &process->offered[thread->claim];
  thread->pending.launches += now->launches - thread->offered_before.launches;
  thread->pending.ns += now->ns - thread->offered_before.ns;
  thread->pending.doubtful_ns += now->doubtful_ns - thread->offered_before.doubtful_ns;
  process->claimants[thread->claim]--;
}

static void make_claim(struct process_launches *process, struct thread_launches *thread,
                       enum claim claim) {
  thread->claim = claim;
  thread->offered_before = process->offered[claim];
  process->claimants[claim]++;
}

/* At each push and pop, the thread takes the helpers' work since the last one, or refuses it. Its
 * outer ranges then get just what the inner ones did. */
static void push_or_pop(struct process_launches *process, struct thread_launches *thread,
                        size_t open_ranges) {
  if (thread->open_ranges)
    withdraw_claim(process, thread);
  if (thread->pending_in_calls * LAUNCHES_FOR_A_STRAY_ONE <= thread->pending.launches) {
    thread->accepted.ns += thread->pending.ns;
    thread->accepted.doubtful_ns += thread->pending.doubtful_ns;
  }
  thread->pending = (struct helper_work){0};
  thread->pending_in_calls = 0;
  thread->open_ranges = open_ranges;
  if (open_ranges)
    make_claim(process, thread,
               thread->has_launched || is_main(thread) ? CLAIM_WAITING : CLAIM_BYSTANDER);
}

/* CLAIM_COUNT if no thread is in a range. */
static enum claim best_claim(const struct process_launches *process) {
  enum claim claim = 0;
  while (claim < CLAIM_COUNT && !process->claimants[claim])
    claim++;
  return claim;
}

/* Returns whether any thread is in a range. */
static bool offer(struct process_launches *process, uint64_t ns) {
  enum claim best = best_claim(process);
  if (best == CLAIM_COUNT)
    return false;
  struct helper_work *work = &process->offered[best];
  process->helper_launches++;
  work->launches++;
  *(process->claimants[best] == 1 ? &work->ns : &work->doubtful_ns) += ns;
  if (best == CLAIM_WAITING) {
    process->offered[CLAIM_LAUNCHING].launches++;
    process->offered[CLAIM_LAUNCHING].doubtful_ns += ns;
  }
  return true;
}

/* No hole that has been added may begin after `time`. */
static uint64_t unrecorded_before(const struct process_launches *process, int64_t time) {
  const struct cover *holes = &process->unrecorded;
  return holes->ns - (holes->begun && holes->until > time ? (uint64_t)(holes->until - time) : 0);
}

static void add_span(struct process_launches *process, struct open_span span) {
  APPEND(process->open, span);
  struct open_span *heap = process->open.items;
  for (size_t at = process->open.count - 1; at && span.end < heap[(at - 1) / 2].end;) {
    heap[at] = heap[(at - 1) / 2];
    heap[at = (at - 1) / 2] = span;
  }
}

static struct open_span take_earliest(struct process_launches *process) {
  struct open_span *heap = process->open.items;
  struct open_span earliest = heap[0];
  struct open_span moving = heap[--process->open.count];
  size_t at = 0;
  for (size_t child = 1; child < process->open.count; child = 2 * at + 1) {
    child += child + 1 < process->open.count && heap[child + 1].end < heap[child].end;
    if (heap[child].end >= moving.end)
      break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = moving;
  return earliest;
}

static void close_range(struct attribution *attribution, struct process_launches *process,
                        const struct open_span *range) {
  struct range_group *group = range->group;
  struct thread_launches *thread = group->thread;
  struct inside_ranges *inside = group->inside;
  if (range->at_start != GTAP_UNKNOWN)
    inside->unrecorded_ns += unrecorded_before(process, range->end) - range->at_start;
  if (thread)
    push_or_pop(process, thread, thread->open_ranges - 1);
  if (--group->open_ranges)
    return;
  inside->device_ns +=
      (thread ? thread->sum.ns + thread->accepted.ns : process->sum.ns) - group->ns_at_start;
  inside->doubtful_ns += thread ? thread->accepted.doubtful_ns - group->doubtful_at_start : 0;
  map_take(thread ? &thread->groups : &process->free_groups, (uintptr_t)inside);
  group->next_spare = attribution->spare_groups;
  attribution->spare_groups = group;
}

ALWAYS_INLINE void close_ended(struct attribution *attribution, struct process_launches *process,
                               int64_t time) {
  while (process->open.count && process->open.items[0].end < time) {
    struct open_span span = take_earliest(process);
    if (span.group)
      close_range(attribution, process, &span);
    else
      span.caller->pending_in_calls += process->helper_launches - span.at_start;
  }
}

ALWAYS_INLINE void add_launch(struct launch_sum *sum, const struct event *launch) {
  if (sum->last_instant != launch->execution.enqueued)
    sum->ns_before_it = sum->ns;
  sum->last_instant = launch->execution.enqueued;
  sum->ns += event_ns(launch);
}

static void add_enclosing(struct process_launches *child, const struct map *groups,
                          bool is_doubtful) {
  MAP_FOR_EACH (entry, groups) {
    const struct range_group *group = entry->value;
    APPEND(child->enclosing,
           (struct ancestor_ranges){group->inside, group->until, group->name, is_doubtful});
  }
}

static void find_enclosing(struct process_launches *child,
                           const struct process_launches *ancestor) {
  enum claim best = best_claim(ancestor);
  struct map seen = {0};
  add_enclosing(child, &ancestor->free_groups, false);
  FOR_EACH (span, ancestor->open) {
    struct thread_launches *thread = span->group ? span->group->thread : NULL;
    if (!thread || thread->claim != best || map_get(&seen, (uintptr_t)thread))
      continue;
    must(map_put(&seen, (uintptr_t)thread, thread) ? thread : NULL);
    add_enclosing(child, &thread->groups, ancestor->claimants[best] > 1);
  }
  map_free(&seen);
}

/* What no range of its own process got goes to the nearest ancestor that is in one. */
static void tell_ancestors(struct attribution *attribution, struct process_launches *child,
                           const struct event *launch, bool is_taken) {
  bool is_first = !child->has_launched;
  child->has_launched = true;
  child->last_launch = launch->execution.enqueued;
  child->kept_ns += is_taken ? event_ns(launch) : 0;
  const struct process *process = child->process->parent;
  for (size_t steps = 0; process && steps < MOST_GENERATIONS && (is_first || !is_taken);
       process = process->parent, steps++) {
    struct process_launches *ancestor = launches_of(attribution, process);
    if (!ancestor)
      continue;
    close_ended(attribution, ancestor, launch->execution.enqueued);
    if (is_first)
      find_enclosing(child, ancestor);
    if (is_taken || !(offer(ancestor, event_ns(launch)) || ancestor->free_groups.count))
      continue;
    add_launch(&ancestor->sum, launch);
    is_taken = true;
    /* To its own ancestors, that is as if it had launched this itself. */
    if (process->parent)
      tell_ancestors(attribution, ancestor, launch, true);
  }
}

static void take_launch(void *attribution, const struct event *launch) {
  struct process_launches *process = process_of(attribution, launch);
  struct thread_launches *thread = thread_of(attribution, process, launch);
  close_ended(attribution, process, launch->execution.enqueued);
  add_launch(&process->sum, launch);
  add_launch(&thread->sum, launch);
  thread->has_launched = true;
  if (thread->open_ranges && thread->claim != CLAIM_LAUNCHING) {
    withdraw_claim(process, thread);
    make_claim(process, thread, CLAIM_LAUNCHING);
  }
  bool is_taken = thread->open_ranges || (!is_main(thread) && offer(process, event_ns(launch)));
  if (process->process->parent)
    tell_ancestors(attribution, process, launch, is_taken || process->free_groups.count);
}

/* Only those calls count that a walk never sums up, so that all outputs agree. */
static void take_call(void *attribution, const struct event *call) {
  struct process_launches *process = process_of(attribution, call);
  if (!process->open.count ||
      (event_ns(call) < LONG_CALL_NS && !(call->call.function->traits & GTAP_WAITS)))
    return;
  struct thread_launches *thread = thread_of(attribution, process, call);
  close_ended(attribution, process, call->start);
  if (!thread->open_ranges || call->end <= thread->call_until)
    return;
  thread->call_until = call->end;
  /* It must be over before a range that ends with it. */
  add_span(process, (struct open_span){call->end - 1, NULL, thread, process->helper_launches});
}

static void take_omission(void *attribution, const struct event *omission) {
  struct process_launches *process = process_of(attribution, omission);
  close_ended(attribution, process, omission->start);
  cover_add(&process->unrecorded, omission->start, omission->end);
}

struct pass attribution_pass(struct attribution *attribution) {
  return (struct pass){.state = attribution,
                       .take = {[EVENT_NOT_RECORDED] = take_omission,
                                [EVENT_CALL] = take_call,
                                [EVENT_LAUNCH] = take_launch},
                       .calls = CALLS_SUMMED};
}

static uint64_t note_name(struct process_launches *process, const struct event *range) {
  if (!process->process->parent && !process->process->first_child)
    return 0;
  const char *name = or_unknown(event_text(range, 0));
  uint64_t hash = map_hash(0, name, strlen(name));
  if (process->process->parent)
    must(map_put(&process->names, hash, process) ? process : NULL);
  return hash;
}

static struct range_group *group_for(struct attribution *attribution,
                                     struct process_launches *process,
                                     struct thread_launches *thread, const struct event *range,
                                     struct inside_ranges *inside) {
  struct map *groups = thread ? &thread->groups : &process->free_groups;
  struct range_group *group = map_get(groups, (uintptr_t)inside);
  if (group)
    return group;
  group = attribution->spare_groups ? attribution->spare_groups : NEW(struct range_group);
  attribution->spare_groups = group->next_spare;
  const struct launch_sum *sum = thread ? &thread->sum : &process->sum;
  const struct helper_work accepted = thread ? thread->accepted : (struct helper_work){0};
  *group = (struct range_group){
      .inside = inside,
      .thread = thread,
      .until = range->start,
      .ns_at_start =
          (sum->last_instant == range->start ? sum->ns_before_it : sum->ns) + accepted.ns,
      .doubtful_at_start = accepted.doubtful_ns,
      .name = note_name(process, range)};
  return must(map_put(groups, (uintptr_t)inside, group) ? group : NULL);
}

uint64_t attribution_open(struct attribution *attribution, const struct event *range,
                          struct inside_ranges *inside) {
  struct process_launches *process = process_of(attribution, range);
  close_ended(attribution, process, range->start);
  bool is_nested = range->range.kind == GTAP_RANGE_NESTED && range->thread != GTAP_UNKNOWN;
  struct thread_launches *thread = is_nested ? thread_of(attribution, process, range) : NULL;
  if (thread)
    push_or_pop(process, thread, thread->open_ranges + 1);
  struct range_group *group = group_for(attribution, process, thread, range, inside);
  uint64_t repeated = thread ? (uint64_t)(MIN(group->until, range->end) - range->start) : 0;
  group->open_ranges++;
  group->until = MAX(group->until, range->end);
  add_span(process,
           (struct open_span){range->end, group,
                              .at_start = repeated ? GTAP_UNKNOWN
                                                   : unrecorded_before(process, range->start)});
  return repeated;
}

/* If the child has ranges of that name too, the row has the time already. */
static void credit_enclosing(const struct process_launches *child) {
  FOR_EACH (ranges, child->enclosing)
    if (ranges->until >= child->last_launch && !map_get(&child->names, ranges->name))
      *(ranges->is_doubtful ? &ranges->inside->doubtful_ns : &ranges->inside->device_ns) +=
          child->kept_ns;
}

void attribution_end(struct attribution *attribution) {
  FOR_EACH (entry, attribution->processes) {
    struct process_launches *process = *entry;
    close_ended(attribution, process, INT64_MAX);
    credit_enclosing(process);
    map_free(&process->free_groups);
    map_free(&process->names);
    free(process->enclosing.items);
    free(process->open.items);
    free(process);
  }
  FOR_EACH (thread, attribution->threads.entries)
    map_free(&((struct thread_launches *)*thread)->groups);
  for (struct range_group *group; (group = attribution->spare_groups); free(group))
    attribution->spare_groups = group->next_spare;
  free(attribution->processes.items);
  index_free(&attribution->threads);
}
