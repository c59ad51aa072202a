#include "merge/stream/scopes.h"

#include "format/range_names.h"
#include "merge/sampled_threads.h"
#include "merge/stacks.h"

#include <string.h>

struct range_entered {
  const char *name; /* only if rows are split by range */
  struct interval span;
  bool has_launch; /* of its own thread */
};

/* A process's free ranges are kept as those of the thread GTAP_UNKNOWN. */
struct ranges_of_thread {
  struct ranges_of_thread_key {
    const struct process *process;
    uint64_t thread;
  } key;
  ARRAY(struct range_entered) entered; /* in the order of their starts; some may have ended */
  bool has_had_wanted;
  int64_t wanted_until;
};

struct scope {
  const char *innermost; /* may be NULL */
  uint64_t is_wanted;
};

static struct ranges_of_thread *ranges_at(struct scopes *scopes, const struct process *process,
                                          uint64_t thread, int64_t time) {
  struct ranges_of_thread_key key = {process, thread};
  struct ranges_of_thread *ranges = index_entry(&scopes->threads, &key, sizeof key, sizeof *ranges);
  while (ranges->entered.count && ranges->entered.items[ranges->entered.count - 1].span.end < time)
    ranges->entered.count--;
  return ranges;
}

static struct range_entered *innermost_of(const struct ranges_of_thread *ranges) {
  return ranges->entered.count ? &ranges->entered.items[ranges->entered.count - 1] : NULL;
}

static bool is_wanted_name(const struct scopes *scopes, const char *name) {
  const char *wanted = scopes->query->range;
  return wanted && name && is_range_named(name, wanted, strlen(wanted));
}

static const char *row_name(const struct scopes *scopes, const char *name) {
  return name && scopes->query->grouping == BY_RANGE
             ? intern_bytes(&scopes->profile->strings, name, range_name_length(name))
             : NULL;
}

/* Ranges that overlap without end would otherwise pile up under the latest. It leaves as much room
 * as it keeps, so that it is seldom needed. */
static void drop_ended(struct ranges_of_thread *ranges, int64_t time) {
  size_t kept = 0;
  FOR_EACH (range, ranges->entered)
    if (range->span.end > time)
      ranges->entered.items[kept++] = *range;
  ranges->entered.count = kept;
  ranges->entered.items = array_reserve(ranges->entered.items, &ranges->entered.capacity, 2 * kept,
                                        sizeof(struct range_entered));
}

static void enter(struct scopes *scopes, const struct event *range) {
  uint64_t thread = range->range.kind == GTAP_RANGE_NESTED ? range->thread : GTAP_UNKNOWN;
  /* One that ends as this begins is over. */
  struct ranges_of_thread *ranges =
      ranges_at(scopes, range->source->process, thread, range->start + 1);
  const char *name = event_text(range, 0);
  if (ranges->entered.count == ranges->entered.capacity)
    drop_ended(ranges, range->start);
  APPEND(ranges->entered,
         (struct range_entered){row_name(scopes, name), {range->start, range->end}, false});
  ranges->has_had_wanted &= ranges->wanted_until > range->start;
  if (is_wanted_name(scopes, name)) {
    ranges->wanted_until =
        ranges->has_had_wanted ? MAX(ranges->wanted_until, range->end) : range->end;
    ranges->has_had_wanted = true;
  }
}

static void add_ranges(struct scope *scope, const struct ranges_of_thread *ranges, int64_t time) {
  if (!scope->innermost && ranges->entered.count)
    scope->innermost = innermost_of(ranges)->name;
  scope->is_wanted |= ranges->has_had_wanted && time <= ranges->wanted_until;
}

/* A thread in ranges of its own works for the main thread only if that is waiting for it. */
static bool works_for(const struct ranges_of_thread *helper, const struct ranges_of_thread *main) {
  const struct range_entered *waiting = innermost_of(main);
  if (!helper->entered.count)
    return true;
  struct interval own = helper->entered.items[0].span;
  return waiting && !waiting->has_launch && own.start >= waiting->span.start &&
         own.end <= waiting->span.end;
}

static bool is_in_steps(const struct query *query, const struct process *process, int64_t time) {
  return !query->steps ||
         (time >= query->steps[process->number].start && time < query->steps[process->number].end);
}

/* `command` may be NULL. */
static struct scope scope_at(struct scopes *scopes, const struct process *process, uint64_t thread,
                             int64_t time, const struct command *command) {
  struct scope scope = {.is_wanted = !scopes->query->range};
  if (scopes->query->range || scopes->query->grouping == BY_RANGE) {
    for (const struct stack *range = command ? command->captured_in : NULL; range;
         range = range->key.caller) {
      scope.innermost = scope.innermost ? scope.innermost : row_name(scopes, range->key.function);
      scope.is_wanted |= is_wanted_name(scopes, range->key.function);
    }
    struct ranges_of_thread *own = ranges_at(scopes, process, thread, time);
    add_ranges(&scope, own, time);
    if (command && own->entered.count)
      innermost_of(own)->has_launch = true;
    if (thread != process->key.pid) {
      struct ranges_of_thread *main = ranges_at(scopes, process, process->key.pid, time);
      if (works_for(own, main))
        add_ranges(&scope, main, time);
    }
    add_ranges(&scope, ranges_at(scopes, process, GTAP_UNKNOWN, time), time);
  }
  scope.is_wanted &= is_in_steps(scopes->query, process, time);
  return scope;
}

static struct scope scope_of_launch(struct scopes *scopes, const struct event *event) {
  return scope_at(scopes, event->source->process, event->thread, event->execution.enqueued,
                  event->command);
}

static void release_launches(struct scopes *scopes) {
  FOR_EACH (held, scopes->held) {
    struct event *launch = &held->event;
    launch->command = &held->command;
    struct scope scope = scope_of_launch(scopes, launch);
    struct scope *known = index_entry(&scopes->known, &scope, sizeof scope, sizeof scope);
    must(map_put(&scopes->in_flight, launch->execution.number, known) ? known : NULL);
    launch->selected &= scope.is_wanted;
    scopes->deliver(scopes->context, launch);
  }
  scopes->held.count = 0;
}

static void place_command(struct scopes *scopes, struct event *event) {
  const struct scope *known = map_take(&scopes->in_flight, event->execution.number);
  struct scope scope = known ? *known : scope_of_launch(scopes, event);
  event->selected &= scope.is_wanted;
  if (!scope.innermost)
    return;
  size_t size =
      sizeof(struct command) + event->command->reading_count * sizeof(struct counter_reading);
  scopes->detail.items = array_reserve(scopes->detail.items, &scopes->detail.capacity, size, 1);
  struct command *named = memcpy(scopes->detail.items, event->command, size);
  named->range = scope.innermost;
  event->command = named;
}

static bool is_wanted(struct scopes *scopes, const struct event *event) {
  if (event->kind == EVENT_NOT_RECORDED || event->kind == EVENT_DEVICE_STATE)
    return true;
  const struct process *process = event->source->process;
  uint64_t thread = event->thread;
  if (event->kind == EVENT_SAMPLE) {
    process = event->sample.thread->key.process->recorder;
    thread = event->sample.thread->key.thread;
  }
  return process ? scope_at(scopes, process, thread, event->start, NULL).is_wanted
                 : !query_has_scope(scopes->query);
}

void scopes_take(struct scopes *scopes, const struct event *event) {
  bool is_launch = event->kind == EVENT_LAUNCH;
  int64_t time = is_launch ? event->execution.enqueued : event->start;
  if (scopes->held.count && (time != scopes->held.items->event.execution.enqueued ||
                             !(is_launch || event->kind == EVENT_RANGE)))
    release_launches(scopes);
  if (is_launch) {
    APPEND(scopes->held, keep_command(event));
    return;
  }
  struct event narrowed = *event;
  if (event->kind == EVENT_RANGE && event->range.kind != GTAP_RANGE_MARK)
    enter(scopes, event);
  if (event->kind == EVENT_COMMAND)
    place_command(scopes, &narrowed);
  else
    narrowed.selected &= is_wanted(scopes, event);
  scopes->deliver(scopes->context, &narrowed);
}

void scopes_free(struct scopes *scopes) {
  FOR_EACH (ranges, scopes->threads.entries)
    free(((struct ranges_of_thread *)*ranges)->entered.items);
  index_free(&scopes->threads);
  index_free(&scopes->known);
  map_free(&scopes->in_flight);
  free(scopes->held.items);
  free(scopes->detail.items);
}
