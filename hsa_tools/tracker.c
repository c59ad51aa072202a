#include "hsa_tools/tracker.h"

#include "base/map.h"
#include "hsa_tools/handles.h"
#include "hsa_tools/serializer.h"
#include "hsa_tools/system_clock.h"
#include "hsa_tools/tracked.h"
#include "hsa_tools/worker.h"
#include "recorder/leftovers.h"
#include "recorder/limits.h"
#include "recorder/lock.h"

#include <stdlib.h>

enum {
  POLL_EVERY_NS = 2 * NS_PER_MS,
  SEARCH_EVERY_NS = 100 * NS_PER_MS,
  POLL_SLACK = 32,
  BATCH = 64,
  MOST_PASSED_OVER = 1024,
};

/* Looking only as far as work should have finished keeps the cost from growing with a queue. */
enum reach { IN_ORDER, EVERYWHERE };

/* The runtime runs no callback from the functions that are called with this held. */
static struct guest_lock lock;
HOLD_ACROSS_FORKS(lock);

static struct {
  bool running;
  struct tracked_list *busy_lists;
  struct tracked_list copies;
  size_t count;
  size_t relays;
  size_t next_poll_count;
  uint64_t next_poll_ticks;
  uint64_t last_id;
  struct map copy_times;
} state;

/* Commands by the program's signal that they watch. */
static struct handles watched;

/* A forked child cannot use its parent's runtime. */
static void stand_down(void) {
  state.running = false;
}
AFTER_FORK(stand_down);

/* The copy engine's stamps cannot be moved to the program's signal, so its query is answered. */
static void keep_copy_times(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t times) {
  hsa_amd_profiling_async_copy_time_t *kept = malloc(sizeof *kept);
  free(map_take(&state.copy_times, signal.handle));
  if (kept && map_put(&state.copy_times, signal.handle, kept))
    *kept = times;
  else
    free(kept);
}

static void record_end(const struct tracked_command *tracked, uint64_t seen) {
  const struct tracking_plan *plan = &tracked->plan;
  hsa_amd_profiling_async_copy_time_t raw = {0};
  struct device_times times = tracked_read_times(tracked, &raw);
  struct command_record record;
  command_expand(&plan->command, tracked->program_signal, &record);
  if (plan->serial)
    serial_kernel_write_completed(plan->serial, &record, &times, seen);
  else
    command_write_completed(&record, 0, &times, seen);
  if (plan->is_copy && plan->program_wants_times && !tracked_is_watched(tracked))
    keep_copy_times(tracked->program_signal, raw);
}

static void finish(struct tracked_command *tracked, uint64_t seen) {
  const struct tracking_plan *plan = &tracked->plan;
  if (!tracked->is_abandoned) {
    if (plan->recorded)
      record_end(tracked, seen);
    if (tracked_is_watched(tracked))
      handles_remove(&watched, tracked->completed.handle);
    STORE_RELAXED(plan->list->finished, MAX(plan->list->finished, plan->position + 1));
  }
  if (plan->serial)
    serial_kernel_release(plan->serial);
  STORE_RELEASE(plan->list->in_flight, plan->list->in_flight - 1);
  STORE_RELEASE(state.count, state.count - 1);
}

/* It stays in its list until the next sweep, and is reported as unfinished. */
static void abandon(struct tracked_command *tracked) {
  if (!tracked->is_abandoned && tracked_is_watched(tracked))
    handles_remove(&watched, tracked->completed.handle);
  if (EXCHANGE(tracked->is_relay_due, false))
    STORE_RELAXED(state.relays, state.relays - 1);
  tracked->is_abandoned = true;
}

struct tracker_sweep {
  enum reach reach;
  size_t unfinished;                /* of those that it had to look at */
  struct tracked_command *to_relay; /* oldest first */
  struct tracked_command **next_to_relay;
};

/* Takes at most a batch of finished commands out of the list, so that one reading of the clock
 * serves them while they are still in the cache. */
static size_t take_finished(struct tracked_list *list, struct tracked_command *batch[BATCH],
                            struct tracker_sweep *sweep) {
  size_t count = 0;
  size_t passed = 0;
  struct tracked_command **link = &list->first;
  for (struct tracked_command *tracked; count < BATCH && (tracked = *link);) {
    tracked_prefetch(tracked->next);
    if (passed && sweep->reach == IN_ORDER &&
        (tracked->plan.waits_for_earlier || passed == MOST_PASSED_OVER))
      break;
    if (!tracked->is_abandoned && !tracked_has_ended(tracked)) {
      link = &tracked->next;
      passed++;
      continue;
    }
    if (!tracked->is_abandoned && tracked->plan.serial &&
        !serial_kernel_is_over(tracked->plan.serial))
      break;
    batch[count++] = tracked;
    *link = tracked->next;
  }
  if (!*link)
    list->end = link;
  sweep->unfinished += passed;
  return count;
}

static void sweep_list(struct tracked_list *list, struct tracker_sweep *sweep) {
  struct tracked_command *batch[BATCH];
  size_t count = 0;
  do {
    count = take_finished(list, batch, sweep);
    uint64_t seen = count ? clock_ticks() : 0;
    for (size_t at = 0; at < count; at++) {
      finish(batch[at], seen);
      if (LOAD_RELAXED(batch[at]->is_relay_due)) {
        *sweep->next_to_relay = batch[at];
        sweep->next_to_relay = &batch[at]->next;
      } else {
        tracked_recycle(batch[at]);
      }
    }
  } while (count == BATCH);
}

/* Records what has finished. Returns the commands that are yet to be relayed. */
static struct tracked_command *sweep_lists(enum reach reach) {
  struct tracker_sweep sweep = {.reach = reach, .next_to_relay = &sweep.to_relay};
  for (struct tracked_list **link = &state.busy_lists, *list; (list = *link);) {
    sweep_list(list, &sweep);
    if (list->first)
      link = &list->next_busy;
    else
      *link = list->next_busy;
  }
  *sweep.next_to_relay = NULL;
  state.next_poll_count = state.count + sweep.unfinished + POLL_SLACK;
  return sweep.to_relay;
}

static void collect(enum reach reach) {
  if (!state.running || !state.count)
    return;
  int kept_errno = errno;
  for (struct tracked_command *finished = sweep_lists(reach), *later = NULL; finished;
       finished = later) {
    /* What these depended on may have finished just after its own list was looked at. */
    later = sweep_lists(reach);
    saving_flush_essentials();
    for (struct tracked_command *next = NULL; finished; finished = next) {
      next = finished->next;
      tracked_relay(finished, !handles_get(&watched, finished->program_signal.handle));
      STORE_RELAXED(state.relays, state.relays - 1);
      tracked_recycle(finished);
    }
  }
  errno = kept_errno;
}

/* Returns the command that still watches the signal, once all that has finished is recorded. */
static struct tracked_command *collect_up_to(hsa_signal_t signal) {
  collect(IN_ORDER);
  struct tracked_command *tracked = state.running ? handles_get(&watched, signal.handle) : NULL;
  if (!tracked || !tracked_has_ended(tracked))
    return tracked;
  collect(IN_ORDER); /* since it may only just have ended */
  if (handles_get(&watched, signal.handle))
    collect(EVERYWHERE);
  return handles_get(&watched, signal.handle);
}

bool tracker_collect(void) {
  if (!guest_lock(&lock))
    return false;
  collect(IN_ORDER);
  guest_unlock(&lock);
  return true;
}

static bool has_work_until(const struct tracked_list *list, uint64_t until) {
  const struct tracked_command *first = list->first;
  while (first && !first->plan.recorded)
    first = first->next;
  return first && first->plan.command.start <= until;
}

bool tracker_collect_until(uint64_t until) {
  if (!guest_lock(&lock))
    return false;
  collect(EVERYWHERE);
  bool any_left = false;
  for (const struct tracked_list *list = state.busy_lists; list; list = list->next_busy)
    any_left |= state.running && has_work_until(list, until);
  guest_unlock(&lock);
  return any_left;
}

bool tracker_any_unfinished(void) {
  return LOAD_ACQUIRE(state.count);
}

void tracker_catch_up(hsa_signal_t signal) {
  if (tracker_any_unfinished() && guest_lock(&lock)) {
    collect_up_to(signal);
    guest_unlock(&lock);
  }
  if (leftovers_exist() && leftovers_end_with(signal.handle) &&
      REAL(hsa_signal_load_scacquire)(signal) < 1)
    leftovers_see_handle_finish(signal.handle);
  saving_flush_essentials();
}

/* A relay that is due must reach the signal before the program's change does. */
void tracker_change_signal(hsa_signal_t signal) {
  if (UNLIKELY(LOAD_RELAXED(state.relays) || handles_get(&watched, signal.handle)))
    tracker_catch_up(signal);
}

void tracker_reuse_signal(hsa_signal_t signal) {
  if (!handles_get(&watched, signal.handle) || !guest_lock(&lock))
    return;
  struct tracked_command *tracked = collect_up_to(signal);
  if (tracked)
    tracked->is_spoiled = true;
  guest_unlock(&lock);
}

void tracker_forget_signal(hsa_signal_t signal) {
  if (!guest_lock(&lock))
    return;
  struct tracked_command *tracked = collect_up_to(signal);
  if (tracked)
    abandon(tracked);
  free(map_take(&state.copy_times, signal.handle));
  guest_unlock(&lock);
}

bool tracker_close_list(struct tracked_list *list) {
  if (!guest_lock(&lock))
    return false;
  collect(EVERYWHERE);
  for (struct tracked_command *tracked = list->first; state.running && tracked;
       tracked = tracked->next) {
    if (tracked->is_abandoned || !tracked_has_ended(tracked)) {
      abandon(tracked);
    } else if (tracked->plan.serial) { /* too late for its counters */
      serial_kernel_release(tracked->plan.serial);
      tracked->plan.serial = NULL;
    }
  }
  collect(IN_ORDER);
  bool is_empty = !list->first;
  guest_unlock(&lock);
  return is_empty;
}

bool tracker_relay(void) {
  static uint64_t next_search;
  size_t relays = LOAD_RELAXED(state.relays);
  if (!relays)
    return false;
  /* A signal handler can leave the lock held for good, and the program must go on even so. */
  if (!guest_lock(&lock)) {
    tracked_relay_all_that_ended();
    return true;
  }
  uint64_t now = os_steady_ns();
  bool is_search_due = now > next_search;
  next_search = is_search_due ? now + SEARCH_EVERY_NS : next_search;
  collect(is_search_due ? EVERYWHERE : IN_ORDER);
  guest_unlock(&lock);
  if (LOAD_RELAXED(state.relays) < relays)
    worker_wake(); /* which keeps its naps short */
  return true;
}

static bool choose_signal(struct tracked_command *tracked, const struct tracking_plan *plan,
                          hsa_signal_t signal, struct tracked_command *earlier) {
  tracked->program_signal = signal;
  if (!signal.handle)
    return tracked_use_own_signal(tracked);
  if (plan->is_copy)
    free(map_take(&state.copy_times, signal.handle));
  if (!earlier && !plan->must_relay && LOAD_RELAXED(signal_memory(signal)->value) == 1) {
    tracked_watch(tracked, signal);
    return handles_put(&watched, signal.handle, tracked);
  }
  if (!plan->may_relay || !tracked_use_own_signal(tracked))
    return false;
  STORE_RELAXED(state.relays, state.relays + 1);
  if (worker_wake())
    return true;
  STORE_RELAXED(state.relays, state.relays - 1);
  return false;
}

static void add_to_list(struct tracked_command *tracked) {
  struct tracked_list *list = tracked->plan.list;
  if (!list->first) {
    list->end = &list->first;
    list->next_busy = state.busy_lists;
    state.busy_lists = list;
  }
  *list->end = tracked;
  list->end = &tracked->next;
  tracked->next = NULL;
  STORE_RELAXED(list->in_flight, list->in_flight + 1);
  STORE_RELAXED(state.count, state.count + 1);
}

static void poll_if_due(uint64_t now) {
  bool is_late = now > state.next_poll_ticks;
  if (is_late)
    state.next_poll_ticks = now + recorder_ticks_in(POLL_EVERY_NS);
  if (is_late || (!tracked_has_spares() && state.count >= state.next_poll_count))
    collect(IN_ORDER);
}

static struct tracked_command *launch(struct tracking_plan *plan, hsa_signal_t *signal) {
  uint64_t now = plan->recorded ? plan->command.start : clock_ticks();
  poll_if_due(now);
  struct tracked_command *earlier =
      handles_get(&watched, signal->handle) ? collect_up_to(*signal) : NULL;
  struct tracked_command *tracked = tracked_take();
  if (!tracked) {
    collect(IN_ORDER);
    earlier = handles_get(&watched, signal->handle);
    tracked = tracked_take();
  }
  if (!tracked && plan->recorded && state.count >= MOST_IN_FLIGHT)
    limit_passed(LIMIT_IN_FLIGHT);
  if (!tracked || !choose_signal(tracked, plan, *signal, earlier)) {
    if (tracked)
      tracked_recycle(tracked);
    if (earlier)
      earlier->is_spoiled = true;
    return NULL;
  }
  plan->command.id = plan->recorded ? ++state.last_id : 0;
  tracked->plan = *plan;
  tracked->plan.list = plan->list ? plan->list : &state.copies;
  tracked->queued = system_clock_at(now);
  STORE_RELEASE(tracked->is_relay_due, signal->handle && !tracked_is_watched(tracked));
  *signal = tracked->completed;
  add_to_list(tracked);
  return tracked;
}

static void collect_at_exit(void) {
  tracker_collect();
}

struct tracked_command *tracker_add(struct tracking_plan *plan, hsa_signal_t *signal) {
  static bool exit_handler_set;
  if (UNLIKELY(!LOAD_RELAXED(exit_handler_set)) && !EXCHANGE(exit_handler_set, true))
    atexit(collect_at_exit);
  if (!guest_lock(&lock))
    return NULL;
  hsa_signal_t program_signal = *signal;
  struct tracked_command *tracked = state.running ? launch(plan, signal) : NULL;
  guest_unlock(&lock);
  if (tracked && plan->recorded && !plan->is_copy)
    command_record_submission(&plan->command, program_signal);
  return tracked;
}

void tracker_cancel(struct tracked_command *tracked, uint64_t id) {
  if (!guest_lock(&lock))
    return;
  if (tracked->plan.command.id == id)
    abandon(tracked);
  guest_unlock(&lock);
}

bool tracker_copy_times(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t *times) {
  if (!guest_lock(&lock))
    return false;
  const hsa_amd_profiling_async_copy_time_t *kept = map_get(&state.copy_times, signal.handle);
  if (kept)
    *times = *kept;
  guest_unlock(&lock);
  return kept;
}

void tracker_start(void) {
  if (!guest_lock(&lock))
    return;
  system_clock_start();
  state.running = true;
  guest_unlock(&lock);
}

void tracker_release_spares(void) {
  if (!guest_lock(&lock))
    return;
  collect(EVERYWHERE);
  if (state.running)
    tracked_destroy_spare_signals();
  guest_unlock(&lock);
}

void tracker_stop(void) {
  if (!guest_lock(&lock))
    return;
  state.running = false;
  for (const struct tracked_list *list = state.busy_lists; list; list = list->next_busy)
    for (const struct tracked_command *tracked = list->first; tracked; tracked = tracked->next)
      if (tracked->plan.serial)
        serial_kernel_release(tracked->plan.serial);
  tracked_free_all();
  handles_clear(&watched);
  state.busy_lists = NULL;
  state.copies = (struct tracked_list){0};
  state.count = state.relays = 0;
  map_free_with_values(&state.copy_times);
  guest_unlock(&lock);
}
