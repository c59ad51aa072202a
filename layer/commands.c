/* How a command gets from the driver's queue into the file.
 *
 * Each queue has a list of *pending* commands, in the order of their ids. The layer holds a
 * reference to the event of each. A *sweep* goes along the lists, asks the driver which commands
 * are over, and records those. Sweeps run on the program's threads: before the program learns that
 * something has finished, and now and then after an enqueue.
 *
 * The layer's lock must not be held while the driver is asked, since the driver may call back. So a
 * thread first *pins* the commands that it will ask about. A pinned command keeps its event and its
 * place in the list, even if another thread records it meanwhile. Being unrecorded counts as one
 * pin. Whoever drops the last pin takes the command off the list and releases its event.
 *
 * In an in-order queue, a sweep stops at the first unfinished command. Where commands can finish in
 * another order it must look further, but asking about all of them each time would be quadratic.
 * The *horizon* is the newest id that the program may know to be over, and a sweep looks past an
 * unfinished command only up to there. A poll has the horizon 0, and a full sweep UINT64_MAX. */
#include "layer/commands.h"

#include "base/map.h"
#include "layer/lock.h"
#include "recorder/dependencies.h"
#include "recorder/leftovers.h"

#include <stdlib.h>

enum {
  LARGEST_BATCH = 64,
  MOST_SPARES = 4096,
  POLL_EVERY_COMMANDS = 256,
  POLL_EVERY_NS = 2 * NS_PER_MS,
  /* The stages of a wait end this many commands before the last: 12, 48, 192 and so on. */
  LAST_STAGE_LEAD = 12,
  STAGE_FACTOR = 4,
  MOST_STAGES = 6,
};

struct pending {
  struct pending *previous;
  struct pending *next;
  struct opencl_queue *queue;
  cl_event event;
  unsigned pins; /* one for being unrecorded, and one for each thread that is looking at it */
  bool recorded;
  bool shared;
  uint64_t over_by; /* the end of a wait that covered it, or 0 */
  struct command_record record;
};

/* What the driver said about a command. */
struct event_probe {
  struct pending *pending;
  bool over;
  cl_int status;
  struct device_times times;
};

static struct {
  struct map by_event; /* only events that the program has too */
  struct opencl_queue *active_queues;
  struct pending *spares; /* reused, so that launches leave the heap to the driver */
  size_t spare_count;
  unsigned sweeps_running;
  uint64_t newest;
  /* No event that the layer does not hold belongs to a command newer than this. */
  uint64_t newest_unheld;
  size_t unrecorded;
  size_t next_full_poll;
  uint64_t next_poll_ticks;
  bool exit_handler_set;
  bool stopped;
} state;

static _Thread_local unsigned suspensions;

static uint64_t id_of(const struct pending *pending) {
  return pending->record.fields[COMMAND_ID];
}

/* The parent's commands are the parent's to record. */
static void abandon_commands(void) {
  for (struct opencl_queue *queue = state.active_queues; queue; queue = queue->next_active) {
    for (struct pending *pending; (pending = queue->first); free(pending))
      queue->first = pending->next;
    queue->last = NULL;
    queue->active = false;
  }
  map_free(&state.by_event);
  state.active_queues = NULL;
  state.unrecorded = state.sweeps_running = 0;
}
AFTER_FORK_UNDER(layer_tables, abandon_commands);

/* These two need the lock. */
static struct pending *take_spare(void) {
  struct pending *pending = state.spares;
  if (!pending)
    return malloc(sizeof *pending);
  state.spares = pending->next;
  state.spare_count--;
  return pending;
}

static void give_back(struct pending *pending) {
  if (state.spare_count == MOST_SPARES) {
    free(pending);
    return;
  }
  pending->next = state.spares;
  state.spares = pending;
  state.spare_count++;
}

/* With the lock held. A command stays on its list until its last pin goes, so a sweep can always
 * go on from one that it has pinned. Returns the event if the caller must now release it. */
static cl_event drop_pin(struct pending *pending) {
  if (--pending->pins)
    return NULL;
  cl_event event = pending->event;
  *(pending->previous ? &pending->previous->next : &pending->queue->first) = pending->next;
  *(pending->next ? &pending->next->previous : &pending->queue->last) = pending->previous;
  if (pending->shared)
    map_take(&state.by_event, (uintptr_t)event);
  give_back(pending);
  return event;
}

struct pending *commands_pin(cl_event event) {
  if (!layer_lock())
    return NULL;
  struct pending *pending = map_get(&state.by_event, (uintptr_t)event);
  if (pending)
    pending->pins++;
  layer_unlock();
  return pending;
}

void commands_unpin(struct pending *pending) {
  if (!layer_lock())
    return;
  cl_event released = drop_pin(pending);
  layer_unlock();
  if (released)
    driver.clReleaseEvent(released);
}

static uint64_t device_time(cl_event event, cl_profiling_info name) {
  cl_ulong time = 0;
  bool known = driver.clGetEventProfilingInfo(event, name, sizeof time, &time, NULL) == CL_SUCCESS;
  return known ? time : GTAP_UNKNOWN;
}

static void read_times(struct event_probe *probe) {
  cl_event event = probe->pending->event;
  probe->times = DEVICE_TIMES_UNKNOWN;
  if (probe->status == CL_COMPLETE)
    probe->times = (struct device_times){device_time(event, CL_PROFILING_COMMAND_QUEUED),
                                         device_time(event, CL_PROFILING_COMMAND_SUBMIT),
                                         device_time(event, CL_PROFILING_COMMAND_START),
                                         device_time(event, CL_PROFILING_COMMAND_END)};
}

static bool ask_driver(struct event_probe *probe) {
  cl_int error = driver.clGetEventInfo(probe->pending->event, CL_EVENT_COMMAND_EXECUTION_STATUS,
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
  cl_event released[LARGEST_BATCH];
  if (!layer_lock())
    return;
  for (size_t at = 0; at < count; at++) {
    struct pending *pending = probes[at].pending;
    if (probes[at].over && !pending->recorded) {
      command_write_completed(&pending->record, probes[at].status, &probes[at].times,
                              pending->over_by ? pending->over_by : seen);
      pending->recorded = true;
      pending->pins--;
      STORE_RELAXED(state.unrecorded, state.unrecorded - 1);
      STORE_RELAXED(state.newest_unheld, MAX(state.newest_unheld, id_of(pending)));
    }
    released[at] = drop_pin(pending);
  }
  layer_unlock();
  for (size_t at = 0; at < count; at++)
    if (released[at])
      driver.clReleaseEvent(released[at]);
}

/* With the lock held. */
static struct pending *pin_unrecorded(struct pending *pending, uint64_t newest) {
  while (pending && pending->recorded)
    pending = pending->next;
  if (!pending || id_of(pending) > newest)
    return NULL;
  pending->pins++;
  return pending;
}

/* Records the finished commands of one queue. It looks past an unfinished one only where the order
 * of completion is open, and only as far as `horizon`. */
static void sweep_queue(struct opencl_queue *queue, uint64_t horizon) {
  if (!layer_lock())
    return;
  uint64_t newest = queue->last_command;
  uint64_t unordered = MIN(horizon, queue->out_of_order ? newest : queue->unordered_until);
  struct pending *next = pin_unrecorded(queue->first, newest);
  layer_unlock();

  /* Batches start small, because a poll usually ends at the first command. */
  for (size_t limit = 2; next; limit = MIN(4 * limit, LARGEST_BATCH)) {
    struct event_probe probes[LARGEST_BATCH];
    size_t count = 0;
    if (!layer_lock())
      return;
    for (; next && count < limit; next = pin_unrecorded(next->next, newest))
      probes[count++] = (struct event_probe){.pending = next};
    layer_unlock();

    bool go_on = true;
    for (size_t at = 0; go_on && at < count; at++)
      go_on = ask_driver(&probes[at]) || id_of(probes[at].pending) < unordered;
    record_and_unpin(probes, count);
    if (!go_on && next) {
      commands_unpin(next);
      return;
    }
  }
}

/* With the lock held, and no sweep walking the list. */
static void retire_idle_queues(void) {
  for (struct opencl_queue **link = &state.active_queues; *link;) {
    struct opencl_queue *queue = *link;
    queue->active = queue->first;
    if (queue->active)
      link = &queue->next_active;
    else
      *link = queue->next_active;
  }
}

static void sweep(uint64_t horizon) {
  if (suspensions)
    return;
  if (!layer_lock())
    return;
  bool needed = state.unrecorded && !state.stopped;
  struct opencl_queue *queue = state.active_queues;
  state.sweeps_running += needed;
  layer_unlock();
  if (!needed)
    return;
  for (; queue; queue = queue->next_active)
    sweep_queue(queue, horizon);
  if (!layer_lock())
    return;
  if (!--state.sweeps_running)
    retire_idle_queues();
  layer_unlock();
}

void commands_collect_finished(void) {
  sweep(UINT64_MAX);
}

void commands_saw_blocking_call_return(uint64_t id) {
  sweep(id);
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
  if (queue && wait && wait->writer) {
    bound_from(queue->last, wait->span.start, end_of(wait->span));
    if (!wait->listed) /* else the call's record names the queue */
      wait_write_queue(wait, queue->id);
  }
  uint64_t horizon = MAX(queue ? queue->last_command : 0, state.newest_unheld);
  uint64_t emptied = queue && wait ? queue->id : 0;
  layer_unlock();
  if (emptied && leftovers_exist())
    leftovers_see_queue_finish(emptied);
  sweep(horizon);
}

/* Pins the command that ends each stage, the latest first, and returns how many there are. */
static size_t pin_stage_ends(cl_command_queue handle, struct pending **ends) {
  size_t count = 0;
  size_t lead = LAST_STAGE_LEAD;
  if (!layer_lock())
    return 0;
  const struct opencl_queue *queue = queue_find(handle);
  struct pending *pending = queue && !queue->out_of_order && !state.stopped ? queue->last : NULL;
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

void commands_collect_during_finish(cl_command_queue handle) {
  if (suspensions || LOAD_RELAXED(state.unrecorded) < 2 * (size_t)LAST_STAGE_LEAD)
    return;
  struct pending *ends[MOST_STAGES];
  bool sound = true;
  for (size_t count = pin_stage_ends(handle, ends); count--;) {
    sound = sound && driver.clWaitForEvents(1, &ends[count]->event) == CL_SUCCESS;
    commands_unpin(ends[count]);
    if (sound)
      sweep(0);
  }
}

/* Records an event's own command, which may have failed before earlier ones ended, and returns the
 * newest id that it can have depended on. `announced` is a final status from a callback, or
 * CL_QUEUED. */
static uint64_t settle_event(cl_event event, cl_int announced, const struct call *wait) {
  struct event_probe probe = {.pending = suspensions ? NULL : commands_pin(event)};
  if (!probe.pending)
    return LOAD_RELAXED(state.newest_unheld);
  uint64_t id = id_of(probe.pending);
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
  sweep(horizon);
  saving_leave_wait();
}

void commands_saw_callback(cl_event event, cl_int status) {
  if (status == CL_COMPLETE && leftovers_exist())
    leftovers_see_handle_finish((uintptr_t)event);
  sweep(settle_event(event, status, NULL));
  saving_flush_essentials();
}

void commands_suspend_on_thread(bool suspend) {
  suspensions += suspend ? 1 : -1U;
}

static void collect_at_exit(void) {
  KEEPING_ERRNO(commands_collect_finished());
}

void commands_stop(void) {
  collect_at_exit();
  STORE_RELAXED(state.stopped, true);
}

bool commands_any_unrecorded(void) {
  return LOAD_RELAXED(state.unrecorded);
}

uint64_t commands_newest(void) {
  return LOAD_RELAXED(state.newest);
}

void commands_skip(void) {
  if (!LOAD_RELAXED(state.unrecorded))
    return;
  if (!layer_lock())
    return;
  STORE_RELAXED(state.newest_unheld, state.newest);
  layer_unlock();
}

/* With the lock held. */
static void append(struct pending *pending, uint64_t newest_before) {
  struct opencl_queue *queue = pending->queue;
  uint64_t id = state.newest + 1;
  STORE_RELAXED(state.newest, id);
  STORE_RELAXED(state.unrecorded, state.unrecorded + 1);
  pending->record.fields[COMMAND_ID] = id;
  pending->record.fields[COMMAND_QUEUE] = queue->id;
  /* Another thread enqueued meanwhile, so the driver may have the two in the other order. */
  if (queue->last_command > newest_before)
    queue->unordered_until = id;
  queue->last_command = id;
  pending->previous = queue->last;
  *(queue->last ? &queue->last->next : &queue->first) = pending;
  queue->last = pending;
  if (!queue->active) {
    queue->active = true;
    queue->next_active = state.active_queues;
    state.active_queues = queue;
  }
}

/* Keeps memory flat in a program that never waits. Out-of-order queues are searched in full only
 * when the backlog has doubled, so that the cost per command stays constant. */
static void poll(bool in_full) {
  sweep(in_full ? UINT64_MAX : 0);
  if (!layer_lock())
    return;
  size_t doubled = 2 * state.unrecorded + POLL_EVERY_COMMANDS;
  state.next_full_poll = in_full ? doubled : MIN(state.next_full_poll, doubled);
  layer_unlock();
}

uint64_t commands_track(struct opencl_queue *queue, cl_event event, bool shared,
                        const struct command_record *record, uint64_t newest_before) {
  if (!layer_lock())
    return 0;
  struct pending *pending = take_spare();
  if (!pending || (shared && !map_put(&state.by_event, (uintptr_t)event, pending))) {
    layer_unlock();
    free(pending);
    return 0;
  }
  *pending = (struct pending){
      .queue = queue, .event = event, .pins = 1, .shared = shared, .record = *record};
  append(pending, newest_before);
  command_write_submitted(&pending->record);
  if (is_over_on_return(record->fields[COMMAND_KIND], record->fields[COMMAND_BLOCKING]))
    bound_with_predecessors(pending, end_of(record->enqueue));
  uint64_t id = id_of(pending);
  bool poll_due = id % POLL_EVERY_COMMANDS == 0 || record->enqueue.start > state.next_poll_ticks;
  bool in_full = state.unrecorded > state.next_full_poll || state.unrecorded < LARGEST_BATCH;
  if (poll_due)
    state.next_poll_ticks = record->enqueue.start + recorder_ticks_in(POLL_EVERY_NS);
  bool first = !state.exit_handler_set;
  state.exit_handler_set = true;
  layer_unlock();

  /* Registered this late, it runs before the handlers with which the driver shuts down. */
  if (first)
    atexit(collect_at_exit);
  if (poll_due)
    poll(in_full);
  return id;
}
