#include "layer/pending.h"

#include "base/map.h"
#include "layer/lock.h"

#include <stdlib.h>

enum { MOST_SPARES = 4096 };

struct backlog backlog;

static struct map by_event;
static struct pending *spares; /* reused, so that launches leave the heap to the driver */
static size_t spare_count;

static struct pending *take_spare(void) {
  struct pending *pending = spares;
  if (!pending)
    return malloc(sizeof *pending);
  spares = pending->next;
  spare_count--;
  return pending;
}

static void give_back(struct pending *pending) {
  if (pending->awaited != pending->few_awaited)
    free((void *)pending->awaited);
  if (spare_count == MOST_SPARES) {
    free(pending);
    return;
  }
  pending->next = spares;
  spares = pending;
  spare_count++;
}

/* The parent's commands are the parent's to record. */
static void abandon_commands(void) {
  for (struct opencl_queue *queue = backlog.queues; queue; queue = queue->commands.next_queue) {
    for (struct pending *pending; (pending = queue->commands.first); give_back(pending))
      queue->commands.first = pending->next;
    queue->commands = (struct queue_commands){.next_queue = queue->commands.next_queue};
  }
  map_free(&by_event);
  backlog = (struct backlog){.newest = backlog.newest};
}
AFTER_FORK_UNDER(layer_tables, abandon_commands);

static bool is_idle(const struct opencl_queue *queue) {
  return !queue->commands.first && !queue->commands.visitors;
}

static void enter_backlog(struct opencl_queue *queue) {
  queue->commands.previous_queue = NULL;
  queue->commands.next_queue = backlog.queues;
  if (backlog.queues)
    backlog.queues->commands.previous_queue = queue;
  backlog.queues = queue;
  backlog.queue_count++;
}

static void leave_backlog_if_idle(struct opencl_queue *queue) {
  if (!is_idle(queue))
    return;
  struct opencl_queue *previous = queue->commands.previous_queue;
  struct opencl_queue *next = queue->commands.next_queue;
  *(previous ? &previous->commands.next_queue : &backlog.queues) = next;
  if (next)
    next->commands.previous_queue = previous;
  backlog.queue_count--;
}

struct opencl_queue *backlog_visit_next(struct opencl_queue *visited) {
  struct opencl_queue *next = visited ? visited->commands.next_queue : backlog.queues;
  if (next)
    next->commands.visitors++;
  if (visited) {
    visited->commands.visitors--;
    leave_backlog_if_idle(visited);
  }
  return next;
}

/* Without memory for them, the commands that it waits for are left to a search. */
static void keep_awaited(struct pending *pending, const struct enqueued *enqueued) {
  cl_event barrier = pending->queue->commands.barrier;
  size_t listed = enqueued->wait_list ? enqueued->wait_count : 0;
  size_t count = listed + (barrier != NULL);
  pending->awaited = count <= COUNT_OF(pending->few_awaited)
                         ? pending->few_awaited
                         : (cl_event *)malloc(count * sizeof(cl_event));
  if (!pending->awaited)
    return;
  pending->awaited_count = count;
  for (size_t at = 0; at < count; at++)
    pending->awaited[at] = at < listed ? enqueued->wait_list[at] : barrier;
}

static void append(struct pending *pending) {
  struct queue_commands *commands = &pending->queue->commands;
  if (is_idle(pending->queue))
    enter_backlog(pending->queue);
  STORE_RELAXED(backlog.newest, backlog.newest + 1);
  STORE_RELAXED(backlog.unrecorded, backlog.unrecorded + 1);
  pending->record.fields[COMMAND_ID] = commands->newest = backlog.newest;
  pending->record.fields[COMMAND_QUEUE] = pending->queue->id;
  commands->unrecorded++;
  pending->previous = commands->last;
  *(commands->last ? &commands->last->next : &commands->first) = pending;
  commands->last = pending;
}

struct pending *pending_add(const struct enqueued *enqueued, const struct command_record *record) {
  struct opencl_queue *queue = enqueued->queue;
  bool holds_others_up = queue->out_of_order && record->fields[COMMAND_KIND] == GTAP_KIND_BARRIER;
  bool findable = enqueued->shared || holds_others_up;
  struct pending *pending = take_spare();
  if (!pending || (findable && !map_put(&by_event, (uintptr_t)enqueued->events.own, pending))) {
    free(pending);
    return NULL;
  }
  *pending = (struct pending){.queue = queue,
                              .events = enqueued->events,
                              .pins = 1,
                              .findable = findable,
                              .after_all = enqueued->after_all || !queue->out_of_order,
                              .record = *record};
  keep_awaited(pending, enqueued);
  if (holds_others_up)
    queue->commands.barrier = pending->events.own;
  append(pending);
  return pending;
}

struct pending *pending_find(cl_event event) {
  return map_get(&by_event, (uintptr_t)event);
}

void pending_set_due(struct pending *pending, bool due) {
  if (pending->due == due || pending->recorded)
    return;
  pending->due = due;
  if (due) {
    pending->previous_due = NULL;
    pending->next_due = backlog.due;
    if (backlog.due)
      backlog.due->previous_due = pending;
    backlog.due = pending;
  } else {
    *(pending->previous_due ? &pending->previous_due->next_due : &backlog.due) = pending->next_due;
    if (pending->next_due)
      pending->next_due->previous_due = pending->previous_due;
  }
}

/* The oldest ends up first among those that are due. */
static void make_earlier_due(const struct pending *pending) {
  for (struct pending *earlier = pending->previous; earlier; earlier = earlier->previous) {
    if (earlier->after_all && (earlier->due || earlier->recorded))
      return; /* it answers for the rest */
    pending_set_due(earlier, true);
  }
}

void pending_set_recorded(struct pending *pending, bool failed) {
  struct queue_commands *commands = &pending->queue->commands;
  pending_set_due(pending, false);
  pending->recorded = true;
  pending->pins--;
  commands->unrecorded--;
  STORE_RELAXED(backlog.unrecorded, backlog.unrecorded - 1);
  if (commands->barrier == pending->events.own)
    commands->barrier = NULL;
  for (size_t at = 0; at < pending->awaited_count; at++) {
    struct pending *awaited = pending_find(pending->awaited[at]);
    if (awaited)
      pending_set_due(awaited, true);
  }
  if (pending->after_all && !failed)
    make_earlier_due(pending);
}

struct command_events pending_drop_pin(struct pending *pending) {
  if (--pending->pins)
    return (struct command_events){0};
  struct queue_commands *commands = &pending->queue->commands;
  struct command_events events = pending->events;
  *(pending->previous ? &pending->previous->next : &commands->first) = pending->next;
  *(pending->next ? &pending->next->previous : &commands->last) = pending->previous;
  leave_backlog_if_idle(pending->queue);
  if (pending->findable)
    map_take(&by_event, (uintptr_t)events.own);
  give_back(pending);
  return events;
}
