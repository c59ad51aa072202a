#include "merge/stream/scopes.h"

#include "format/range_names.h"
#include "merge/sampled_threads.h"
#include "merge/stacks.h"

#include <string.h>

struct range_entered {
  char *name; /* its own copy, since each range may have another name */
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
  struct named_range innermost;
  bool is_wanted;
};

/* A command may run after its range has ended. */
struct launch_scope {
  bool is_wanted;
  bool has_range;
  int64_t range_start;
  char range[];
};

static struct ranges_of_thread *ranges_at(struct scopes *scopes, const struct process *process,
                                          uint64_t thread, int64_t time) {
  struct ranges_of_thread_key key = {process, thread};
  struct ranges_of_thread *ranges = index_entry(&scopes->threads, &key, sizeof key, sizeof *ranges);
  while (ranges->entered.count && ranges->entered.items[ranges->entered.count - 1].span.end < time)
    free(ranges->entered.items[--ranges->entered.count].name);
  return ranges;
}

static struct range_entered *innermost_of(const struct ranges_of_thread *ranges) {
  return ranges->entered.count ? &ranges->entered.items[ranges->entered.count - 1] : NULL;
}

static bool is_wanted_name(const struct scopes *scopes, const char *name) {
  const char *wanted = scopes->query->range;
  return wanted && name && is_range_named(name, wanted, strlen(wanted));
}

static bool wants_names(const struct scopes *scopes) {
  return scopes->query->grouping == BY_RANGE || scopes->current_range;
}

bool scopes_follow_ranges(const struct scopes *scopes) {
  return scopes->query->range || wants_names(scopes);
}

static bool keeps_name(const struct scopes *scopes, const char *name) {
  return name && wants_names(scopes) && !(scopes->passes_over && scopes->passes_over(name));
}

static const char *interned_name(const struct scopes *scopes, const char *name) {
  return keeps_name(scopes, name)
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
    else
      free(range->name);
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
  char *copy = keeps_name(scopes, name) ? must(strndup(name, range_name_length(name))) : NULL;
  APPEND(ranges->entered, (struct range_entered){copy, {range->start, range->end}, false});
  ranges->has_had_wanted &= ranges->wanted_until > range->start;
  if (is_wanted_name(scopes, name)) {
    ranges->wanted_until =
        ranges->has_had_wanted ? MAX(ranges->wanted_until, range->end) : range->end;
    ranges->has_had_wanted = true;
  }
}

static void add_ranges(const struct scopes *scopes, struct scope *scope,
                       const struct ranges_of_thread *ranges, int64_t time) {
  const struct range_entered *innermost = innermost_of(ranges);
  while (scopes->passes_over && innermost && (!innermost->name || innermost->span.end < time))
    innermost = innermost == ranges->entered.items ? NULL : innermost - 1;
  if (!scope->innermost.name && innermost)
    scope->innermost = (struct named_range){innermost->name, innermost->span.start};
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
  if (scopes_follow_ranges(scopes)) {
    for (const struct stack *range = command ? command->captured_in : NULL; range;
         range = range->key.caller) {
      if (!scope.innermost.name)
        scope.innermost = (struct named_range){interned_name(scopes, range->key.function), time};
      scope.is_wanted |= is_wanted_name(scopes, range->key.function);
    }
    struct ranges_of_thread *own = ranges_at(scopes, process, thread, time);
    add_ranges(scopes, &scope, own, time);
    if (command && own->entered.count)
      innermost_of(own)->has_launch = true;
    if (thread != process->key.pid) {
      struct ranges_of_thread *main = ranges_at(scopes, process, process->key.pid, time);
      if (works_for(own, main))
        add_ranges(scopes, &scope, main, time);
    }
    add_ranges(scopes, &scope, ranges_at(scopes, process, GTAP_UNKNOWN, time), time);
  }
  scope.is_wanted &= is_in_steps(scopes->query, process, time);
  return scope;
}

static struct scope scope_of_launch(struct scopes *scopes, const struct event *event) {
  return scope_at(scopes, event->source->process, event->thread, event->execution.enqueued,
                  event->command);
}

static void deliver_in(struct scopes *scopes, struct event *event, struct scope scope) {
  event->selected &= scope.is_wanted;
  if (scopes->current_range)
    *scopes->current_range = scope.innermost;
  scopes->deliver(scopes->context, event);
}

static void remember(struct scopes *scopes, const struct event *launch, struct scope scope) {
  const char *name = scope.innermost.name;
  size_t size = name ? strlen(name) + 1 : 0;
  struct launch_scope *kept = must(malloc(sizeof *kept + size));
  kept->is_wanted = scope.is_wanted;
  kept->has_range = name;
  kept->range_start = scope.innermost.start;
  if (name)
    memcpy(kept->range, name, size);
  must(map_put(&scopes->in_flight, launch->execution.number, kept) ? kept : NULL);
}

static void release_launches(struct scopes *scopes) {
  FOR_EACH (held, scopes->held) {
    struct event *launch = &held->event;
    launch->command = &held->command;
    struct scope scope = scope_of_launch(scopes, launch);
    remember(scopes, launch, scope);
    deliver_in(scopes, launch, scope);
  }
  scopes->held.count = 0;
}

static void name_range(struct scopes *scopes, struct event *event, const char *name) {
  size_t size =
      sizeof(struct command) + event->command->reading_count * sizeof(struct counter_reading);
  scopes->detail.items = array_reserve(scopes->detail.items, &scopes->detail.capacity, size, 1);
  struct command *named = memcpy(scopes->detail.items, event->command, size);
  named->range = intern(&scopes->profile->strings, name);
  event->command = named;
}

static void deliver_command(struct scopes *scopes, struct event *event) {
  struct launch_scope *kept = map_take(&scopes->in_flight, event->execution.number);
  struct scope scope =
      kept ? (struct scope){{kept->has_range ? kept->range : NULL, kept->range_start},
                            kept->is_wanted}
           : scope_of_launch(scopes, event);
  if (scope.innermost.name && scopes->query->grouping == BY_RANGE)
    name_range(scopes, event, scope.innermost.name);
  deliver_in(scopes, event, scope);
  free(kept);
}

static struct scope scope_on_host(struct scopes *scopes, const struct event *event) {
  if (event->kind == EVENT_NOT_RECORDED || event->kind == EVENT_DEVICE_STATE)
    return (struct scope){.is_wanted = true};
  const struct process *process = event->source->process;
  uint64_t thread = event->thread;
  if (event->kind == EVENT_SAMPLE) {
    process = event->sample.thread->key.process->recorder;
    thread = event->sample.thread->key.thread;
  }
  return process ? scope_at(scopes, process, thread, event->start, NULL)
                 : (struct scope){.is_wanted = !query_has_scope(scopes->query)};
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
    deliver_command(scopes, &narrowed);
  else
    deliver_in(scopes, &narrowed, scope_on_host(scopes, event));
}

void scopes_free(struct scopes *scopes) {
  FOR_EACH (entry, scopes->threads.entries) {
    struct ranges_of_thread *ranges = *entry;
    FOR_EACH (range, ranges->entered)
      free(range->name);
    free(ranges->entered.items);
  }
  index_free(&scopes->threads);
  map_free_with_values(&scopes->in_flight);
  free(scopes->held.items);
  free(scopes->detail.items);
}
