/* How a command gets from the driver's queue into the file. The program's own threads ask the
 * driver which commands are over: before the program learns that something has finished, and now
 * and then after an enqueue.
 *
 * They ask about the commands that the program waited for, and about all that thereby fall due.
 * That costs one question for each command. They also *search* for others that are over: some
 * dependencies do not show, as through a semaphore or a filtered command, and a program need not
 * wait at all. A search may ask in vain, so long ones are rationed, which keeps the cost linear.
 *
 * A search goes past an unfinished command only in an out-of-order queue, and only up to its
 * *horizon*: the newest id that the program may know to be over. */
#include "layer/commands.h"

#include "base/os/exiting.h"
#include "layer/loaders.h"
#include "layer/lock.h"
#include "recorder/dependencies.h"
#include "recorder/leftovers.h"
#include "recorder/stacks.h"

enum {
  LARGEST_BATCH = 64,
  SHORT_SEARCH = 32, /* so many queues, or commands of one queue */
  POLL_EVERY_COMMANDS = 256,
  POLL_EVERY_NS = 2 * NS_PER_MS,
  /* The stages of a wait end this many commands before the last: 12, 48, 192 and so on. */
  LAST_STAGE_LEAD = 12,
  STAGE_FACTOR = 4,
  MOST_STAGES = 6,
};

/* What the driver said about a command. */
struct event_probe {
  struct pending *pending;
  bool was_due;
  bool over;
  cl_int status;
  struct device_times times;
};

static struct {
  uint64_t waits;
  uint64_t searched_at; /* of all queues */
  /* No event that the layer does not hold belongs to a command newer than this. */
  uint64_t newest_unheld;
  uint64_t next_poll_ticks;
  bool any_skipped;
  bool exit_handler_set;
  bool stopped;
} state;

static _Thread_local unsigned suspensions;

struct pending *commands_pin(cl_event event) {
  if (!layer_lock())
    return NULL;
  struct pending *pending = pending_find(event);
  if (pending)
    pending->pins++;
  layer_unlock();
  return pending;
}

static void release(const struct command_events *events) {
  if (events->own)
    driver.clReleaseEvent(events->own);
  if (events->start.marker)
    driver.clReleaseEvent(events->start.marker);
}

void commands_unpin(struct pending *pending) {
  if (!layer_lock())
    return;
  struct command_events released = pending_drop_pin(pending);
  layer_unlock();
  release(&released);
}

static void read_times(struct event_probe *probe) {
  const struct pending *pending = probe->pending;
  probe->times = DEVICE_TIMES_UNKNOWN;
  enum gtap_command_kind kind = (enum gtap_command_kind)pending->record.fields[COMMAND_KIND];
  if (probe->status == CL_COMPLETE)
    probe->times = event_times(pending->events.own, kind, pending->events.start);
}

static bool ask_driver(struct event_probe *probe) {
  cl_int error =
      driver.clGetEventInfo(probe->pending->events.own, CL_EVENT_COMMAND_EXECUTION_STATUS,
                            sizeof probe->status, &probe->status, NULL);
  if (error != CL_SUCCESS)
    probe->status = error;
  probe->over = probe->status <= CL_COMPLETE;
  if (probe->over)
    read_times(probe);
  return probe->over;
}

/* Writing under the lock means that a thread which finds a command gone also finds it recorded. */
static void record_and_unpin(struct event_probe *probes, size_t count) {
  uint64_t seen = clock_ticks();
  struct command_events released[LARGEST_BATCH];
  if (!layer_lock())
    return;
  for (size_t at = 0; at < count; at++) {
    struct pending *pending = probes[at].pending;
    if (probes[at].over && !pending->recorded) {
      command_write_completed(&pending->record, probes[at].status, &probes[at].times,
                              pending->over_by ? pending->over_by : seen);
      device_clock_check(pending->queue->clock, pending->record.enqueue, &probes[at].times, seen);
      pending_set_recorded(pending, probes[at].status != CL_COMPLETE);
      STORE_RELAXED(state.newest_unheld, MAX(state.newest_unheld, pending_id(pending)));
    } else if (probes[at].was_due) {
      pending_set_due(pending, false);
    }
    released[at] = pending_drop_pin(pending);
  }
  layer_unlock();
  for (size_t at = 0; at < count; at++)
    release(&released[at]);
}

/* With the lock held. */
static struct pending *pin_unrecorded(struct pending *pending, uint64_t newest) {
  while (pending && pending->recorded)
    pending = pending->next;
  if (!pending || pending_id(pending) > newest)
    return NULL;
  pending->pins++;
  return pending;
}

/* A walk from a queue's first unrecorded command, which is pinned, to its newest. */
struct queue_sweep {
  struct pending *next;
  uint64_t newest;
  uint64_t horizon;
};

/* With the lock held. */
static struct queue_sweep begin_sweep(const struct opencl_queue *queue, uint64_t horizon) {
  return (struct queue_sweep){pin_unrecorded(queue->commands.first, queue->commands.newest),
                              queue->commands.newest, queue->out_of_order ? horizon : 0};
}

static void sweep_queue(struct queue_sweep sweep) {
  /* Batches start small, because a poll usually ends at the first command. */
  for (size_t limit = 2; sweep.next; limit = MIN(4 * limit, LARGEST_BATCH)) {
    struct event_probe probes[LARGEST_BATCH];
    size_t count = 0;
    if (!layer_lock())
      return;
    for (; sweep.next && count < limit; sweep.next = pin_unrecorded(sweep.next->next, sweep.newest))
      probes[count++] = (struct event_probe){.pending = sweep.next};
    layer_unlock();

    bool go_on = true;
    for (size_t at = 0; go_on && at < count; at++)
      go_on = ask_driver(&probes[at]) || pending_id(probes[at].pending) < sweep.horizon;
    record_and_unpin(probes, count);
    if (!go_on && sweep.next) {
      commands_unpin(sweep.next);
      return;
    }
  }
}

/* With the lock held. A long search must be earned by half as many enqueues and waits. */
static bool take_ration(uint64_t *searched_at, size_t length) {
  uint64_t now = backlog.newest + state.waits;
  if (length > SHORT_SEARCH && now - *searched_at < length / 2)
    return false;
  *searched_at = now;
  return true;
}

/* With the lock held. A long search comes seldom, so it is a whole one. */
static uint64_t rationed_horizon(struct opencl_queue *queue, uint64_t horizon) {
  if (!queue->out_of_order || queue->commands.unrecorded <= SHORT_SEARCH)
    return horizon;
  return take_ration(&queue->commands.searched_at, queue->commands.unrecorded) ? UINT64_MAX : 0;
}

/* With the lock held. */
static bool may_collect(void) {
  return backlog.unrecorded && !state.stopped && !suspensions;
}

/* These two let the lock go meanwhile, and return whether they have it again. */
static bool search_queues(uint64_t horizon, bool rationed) {
  for (struct opencl_queue *queue = NULL; (queue = backlog_visit_next(queue));) {
    struct queue_sweep sweep =
        begin_sweep(queue, rationed ? rationed_horizon(queue, horizon) : horizon);
    layer_unlock();
    sweep_queue(sweep);
    if (!layer_lock())
      return false;
  }
  return true;
}

/* A command stays due while it is asked about, so that no other thread takes it for recorded. */
static bool record_due(void) {
  while (backlog.due) {
    struct event_probe probes[LARGEST_BATCH];
    size_t count = 0;
    for (struct pending *due = backlog.due; due && count < LARGEST_BATCH; due = due->next_due) {
      due->pins++;
      probes[count++] = (struct event_probe){.pending = due, .was_due = true};
    }
    layer_unlock();
    for (size_t at = 0; at < count; at++)
      ask_driver(&probes[at]);
    record_and_unpin(probes, count);
    if (!layer_lock())
      return false;
  }
  return true;
}

static void collect(uint64_t horizon) {
  if (!layer_lock())
    return;
  bool locked = true;
  if (may_collect()) {
    state.waits++;
    if (take_ration(&state.searched_at, backlog.queue_count))
      locked = search_queues(horizon, true);
    locked = locked && record_due();
  }
  if (locked)
    layer_unlock();
}

void commands_collect_finished(void) {
  collect(UINT64_MAX);
}

void commands_collect_from_queue(cl_command_queue handle) {
  if (!layer_lock())
    return;
  /* The search of all queues may have to wait for its ration. */
  const struct opencl_queue *queue =
      may_collect() && backlog.queue_count > SHORT_SEARCH ? queue_find(handle) : NULL;
  struct queue_sweep sweep = queue ? begin_sweep(queue, 0) : (struct queue_sweep){0};
  layer_unlock();
  sweep_queue(sweep);
  collect(UINT64_MAX);
}

void commands_saw_blocking_call_return(uint64_t id) {
  collect(id);
}

static uint64_t end_of(struct span span) {
  return span.start + span.duration;
}

/* With the lock held. Bounds `pending` and those before it that were enqueued by `enqueued_by`. */
static void bound_from(struct pending *pending, uint64_t enqueued_by, uint64_t over_by) {
  for (; pending; pending = pending->previous) {
    if (end_of(pending->record.enqueue) > enqueued_by)
      continue;
    if (pending->over_by && !pending->queue->out_of_order)
      return;
    if (!pending->over_by)
      pending->over_by = over_by;
  }
}

/* With the lock held. */
static void bound_with_predecessors(struct pending *pending, uint64_t over_by) {
  if (!pending->over_by)
    pending->over_by = over_by;
  if (!pending->queue->out_of_order)
    bound_from(pending->previous, pending->record.enqueue.start, over_by);
}

void commands_saw_queue_finish(cl_command_queue handle, const struct call *wait) {
  if (!layer_lock())
    return;
  const struct opencl_queue *queue = queue_find(handle);
  if (queue && wait && wait->writer)
    bound_from(queue->commands.last, wait->span.start, end_of(wait->span));
  uint64_t horizon = MAX(queue ? queue->commands.newest : 0, state.newest_unheld);
  struct queue_sweep sweep = {0};
  if (queue && may_collect())
    sweep = begin_sweep(queue, wait ? horizon : 0);
  uint64_t emptied = queue && wait ? queue->id : 0;
  layer_unlock();
  if (wait)
    wait_write(wait, emptied ? emptied : GTAP_UNKNOWN, stack_of_call(wait));
  if (emptied && leftovers_exist())
    leftovers_see_queue_finish(emptied);
  sweep_queue(sweep);
  collect(horizon);
}

/* Pins the command that ends each stage, the latest first, and returns how many there are. */
static size_t pin_stage_ends(cl_command_queue handle, struct pending **ends) {
  size_t count = 0;
  size_t lead = LAST_STAGE_LEAD;
  if (!layer_lock())
    return 0;
  const struct opencl_queue *queue = queue_find(handle);
  struct pending *pending =
      queue && !queue->out_of_order && !state.stopped ? queue->commands.last : NULL;
  for (size_t behind = 0; pending && count < MOST_STAGES; behind++, pending = pending->previous) {
    if (behind == lead) {
      pending->pins++;
      ends[count++] = pending;
      lead *= STAGE_FACTOR;
    }
  }
  layer_unlock();
  return count;
}

static void collect_in_order(const struct opencl_queue *queue) {
  if (!layer_lock())
    return;
  struct queue_sweep sweep = begin_sweep(queue, 0);
  layer_unlock();
  sweep_queue(sweep);
}

void commands_collect_during_finish(cl_command_queue handle) {
  if (suspensions || LOAD_RELAXED(backlog.unrecorded) < 2 * (size_t)LAST_STAGE_LEAD)
    return;
  struct pending *ends[MOST_STAGES];
  bool sound = true;
  for (size_t count = pin_stage_ends(handle, ends); count--;) {
    sound = sound && driver.clWaitForEvents(1, &ends[count]->events.own) == CL_SUCCESS;
    const struct opencl_queue *queue = ends[count]->queue;
    commands_unpin(ends[count]);
    if (sound)
      collect_in_order(queue);
  }
}

/* Records an event's own command, which may have failed before earlier ones ended, and returns the
 * newest id that it can have depended on. `announced` is a final status from a callback, or
 * CL_QUEUED. */
static uint64_t settle_event(cl_event event, cl_int announced, const struct call *wait) {
  struct event_probe probe = {.pending = suspensions ? NULL : commands_pin(event)};
  if (!probe.pending)
    return LOAD_RELAXED(state.newest_unheld);
  uint64_t id = pending_id(probe.pending);
  if (!ask_driver(&probe) && announced <= CL_COMPLETE) {
    probe.status = announced;
    read_times(&probe);
    probe.over = announced != CL_COMPLETE || probe.times.end != GTAP_UNKNOWN;
  }
  if (wait && wait->writer && probe.status == CL_COMPLETE && layer_lock()) {
    bound_with_predecessors(probe.pending, end_of(wait->span));
    layer_unlock();
  }
  record_and_unpin(&probe, 1);
  return id;
}

void commands_saw_events_finish(const cl_event *events, size_t count, const struct call *wait) {
  uint64_t horizon = 0;
  for (size_t at = 0; events && at < count; at++) {
    uint64_t id = settle_event(events[at], CL_QUEUED, wait);
    horizon = MAX(horizon, id);
    if (wait && leftovers_exist())
      leftovers_see_handle_finish((uintptr_t)events[at]);
  }
  collect(horizon);
  saving_leave_wait();
}

void commands_saw_callback(cl_event event, cl_int status) {
  if (status == CL_COMPLETE && leftovers_exist())
    leftovers_see_handle_finish((uintptr_t)event);
  collect(settle_event(event, status, NULL));
  saving_flush_essentials();
}

void commands_suspend_on_thread(bool suspend) {
  suspensions += suspend ? 1 : -1U;
}

/* Returns whether it has the lock. */
static bool collect_everywhere(void) {
  return layer_lock() && (!may_collect() || search_queues(UINT64_MAX, false));
}

bool commands_collect_until(uint64_t until) {
  if (!collect_everywhere())
    return false;
  bool any_left = false;
  for (struct opencl_queue *queue = NULL; (queue = backlog_visit_next(queue));) {
    const struct pending *first = queue->commands.first;
    while (first && first->recorded)
      first = first->next;
    any_left |= first && first->record.enqueue.start <= until;
  }
  layer_unlock();
  return any_left;
}

/* clFlush would not block, but the program may have released the queue. */
void commands_wait_for_all(void) {
  if (!layer_lock())
    return;
  for (struct opencl_queue *queue = NULL; (queue = backlog_visit_next(queue));) {
    struct pending *last = may_collect() ? pin_unrecorded(queue->commands.last, UINT64_MAX) : NULL;
    layer_unlock();
    if (last) {
      driver.clWaitForEvents(1, &last->events.own);
      commands_unpin(last);
    }
    if (!layer_lock())
      return;
  }
  layer_unlock();
}

static void collect_at_exit(void) {
  int kept_errno = errno;
  if (collect_everywhere())
    layer_unlock();
  errno = kept_errno;
}

void commands_stop(void) {
  if (!os_is_torn_down())
    collect_at_exit();
  STORE_RELAXED(state.stopped, true);
}

bool commands_any_unrecorded(void) {
  return LOAD_RELAXED(backlog.unrecorded);
}

bool commands_may_be_running(void) {
  return commands_any_unrecorded() || LOAD_RELAXED(state.any_skipped);
}

void commands_skip(void) {
  if (!LOAD_RELAXED(state.any_skipped))
    STORE_RELAXED(state.any_skipped, true);
  if (!LOAD_RELAXED(backlog.unrecorded))
    return;
  if (!layer_lock())
    return;
  STORE_RELAXED(state.newest_unheld, backlog.newest);
  layer_unlock();
}

uint64_t commands_track(const struct enqueued *enqueued, const struct command_record *record) {
  if (!layer_lock())
    return 0;
  struct pending *pending = pending_add(enqueued, record);
  if (!pending) {
    layer_unlock();
    return 0;
  }
  command_write_submitted(&pending->record);
  if (record->fields[COMMAND_BLOCKING])
    pending_set_due(pending, true);
  if (is_over_on_return(record->fields[COMMAND_KIND], record->fields[COMMAND_BLOCKING]))
    bound_with_predecessors(pending, end_of(record->enqueue));
  uint64_t id = pending_id(pending);
  bool poll_due = id % POLL_EVERY_COMMANDS == 0 || record->enqueue.start > state.next_poll_ticks;
  if (poll_due)
    state.next_poll_ticks = record->enqueue.start + recorder_ticks_in(POLL_EVERY_NS);
  bool first = !state.exit_handler_set;
  state.exit_handler_set = true;
  layer_unlock();

  /* Registered this late, it runs before the handlers with which the driver shuts down. */
  if (first)
    loaders_at_exit(collect_at_exit);
  /* This keeps memory flat in a program that never waits. */
  if (poll_due)
    commands_collect_finished();
  return id;
}
