#include "hsa_tools/flights.h"

#include "base/map.h"
#include "hsa_tools/flight.h"
#include "hsa_tools/handles.h"
#include "hsa_tools/system_clock.h"
#include "hsa_tools/turns.h"
#include "hsa_tools/worker.h"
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
  struct line *busy_lines;
  struct line copies;
  size_t count;
  size_t relays;
  size_t next_poll_count;
  uint64_t next_poll_ticks;
  uint64_t last_id;
  struct map copy_times;
} state;

/* Flights by the program's signal that they watch. */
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

static void record_end(const struct flight *flight, uint64_t seen) {
  const struct flight_plan *plan = &flight->plan;
  hsa_amd_profiling_async_copy_time_t raw = {0};
  struct device_times times = flight_read_times(flight, &raw);
  struct command_record record;
  command_expand(&plan->command, flight->program_signal, &record);
  if (plan->turn)
    turn_write_completed(plan->turn, &record, &times, seen);
  else
    command_write_completed(&record, 0, &times, seen);
  if (plan->is_copy && plan->program_wants_times && !flight_is_watched(flight))
    keep_copy_times(flight->program_signal, raw);
}

static void land(struct flight *flight, uint64_t seen) {
  const struct flight_plan *plan = &flight->plan;
  if (!flight->is_abandoned) {
    if (plan->recorded)
      record_end(flight, seen);
    if (flight_is_watched(flight))
      handles_remove(&watched, flight->completed.handle);
    STORE_RELAXED(plan->line->finished, MAX(plan->line->finished, plan->position + 1));
  }
  if (plan->turn)
    turn_release(plan->turn);
  STORE_RELEASE(plan->line->in_flight, plan->line->in_flight - 1);
  STORE_RELEASE(state.count, state.count - 1);
}

/* It stays in its line until the next sweep, and is reported as unfinished. */
static void abandon(struct flight *flight) {
  if (!flight->is_abandoned && flight_is_watched(flight))
    handles_remove(&watched, flight->completed.handle);
  if (EXCHANGE(flight->is_relay_due, false))
    STORE_RELAXED(state.relays, state.relays - 1);
  flight->is_abandoned = true;
}

struct sweep {
  enum reach reach;
  size_t unfinished;       /* of those that it had to look at */
  struct flight *to_relay; /* oldest first */
  struct flight **next_to_relay;
};

/* Takes at most a batch of finished flights out of the line, so that one reading of the clock
 * serves them while they are still in the cache. */
static size_t take_finished(struct line *line, struct flight *batch[BATCH], struct sweep *sweep) {
  size_t count = 0;
  size_t passed = 0;
  struct flight **link = &line->first;
  for (struct flight *flight; count < BATCH && (flight = *link);) {
    flight_prefetch(flight->next);
    if (passed && sweep->reach == IN_ORDER &&
        (flight->plan.waits_for_earlier || passed == MOST_PASSED_OVER))
      break;
    if (!flight->is_abandoned && !flight_has_ended(flight)) {
      link = &flight->next;
      passed++;
      continue;
    }
    if (!flight->is_abandoned && flight->plan.turn && !turn_is_over(flight->plan.turn))
      break;
    batch[count++] = flight;
    *link = flight->next;
  }
  if (!*link)
    line->end = link;
  sweep->unfinished += passed;
  return count;
}

static void sweep_line(struct line *line, struct sweep *sweep) {
  struct flight *batch[BATCH];
  size_t count = 0;
  do {
    count = take_finished(line, batch, sweep);
    uint64_t seen = count ? clock_ticks() : 0;
    for (size_t at = 0; at < count; at++) {
      land(batch[at], seen);
      if (LOAD_RELAXED(batch[at]->is_relay_due)) {
        *sweep->next_to_relay = batch[at];
        sweep->next_to_relay = &batch[at]->next;
      } else {
        flight_recycle(batch[at]);
      }
    }
  } while (count == BATCH);
}

/* Records what has finished. Returns the flights that are yet to be relayed. */
static struct flight *sweep_lines(enum reach reach) {
  struct sweep sweep = {.reach = reach, .next_to_relay = &sweep.to_relay};
  for (struct line **link = &state.busy_lines, *line; (line = *link);) {
    sweep_line(line, &sweep);
    if (line->first)
      link = &line->next_busy;
    else
      *link = line->next_busy;
  }
  *sweep.next_to_relay = NULL;
  state.next_poll_count = state.count + sweep.unfinished + POLL_SLACK;
  return sweep.to_relay;
}

static void collect(enum reach reach) {
  if (!state.running || !state.count)
    return;
  int kept_errno = errno;
  for (struct flight *landed = sweep_lines(reach), *later = NULL; landed; landed = later) {
    /* What these depended on may have finished just after its own line was looked at. */
    later = sweep_lines(reach);
    saving_flush_essentials();
    for (struct flight *next = NULL; landed; landed = next) {
      next = landed->next;
      flight_relay(landed, !handles_get(&watched, landed->program_signal.handle));
      STORE_RELAXED(state.relays, state.relays - 1);
      flight_recycle(landed);
    }
  }
  errno = kept_errno;
}

/* Returns the flight that still watches the signal, once all that has finished is recorded. */
static struct flight *collect_up_to(hsa_signal_t signal) {
  collect(IN_ORDER);
  struct flight *flight = state.running ? handles_get(&watched, signal.handle) : NULL;
  if (!flight || !flight_has_ended(flight))
    return flight;
  collect(IN_ORDER); /* since it may only just have ended */
  if (handles_get(&watched, signal.handle))
    collect(EVERYWHERE);
  return handles_get(&watched, signal.handle);
}

bool flights_collect(void) {
  if (!guest_lock(&lock))
    return false;
  collect(IN_ORDER);
  guest_unlock(&lock);
  return true;
}

bool flights_any_unfinished(void) {
  return LOAD_ACQUIRE(state.count);
}

void flights_catch_up(hsa_signal_t signal) {
  if (flights_any_unfinished() && guest_lock(&lock)) {
    collect_up_to(signal);
    guest_unlock(&lock);
  }
  saving_flush_essentials();
}

/* A relay that is due must reach the signal before the program's change does. */
void flights_change_signal(hsa_signal_t signal) {
  if (UNLIKELY(LOAD_RELAXED(state.relays) || handles_get(&watched, signal.handle)))
    flights_catch_up(signal);
}

void flights_reuse_signal(hsa_signal_t signal) {
  if (!handles_get(&watched, signal.handle) || !guest_lock(&lock))
    return;
  struct flight *flight = collect_up_to(signal);
  if (flight)
    flight->is_spoiled = true;
  guest_unlock(&lock);
}

void flights_forget_signal(hsa_signal_t signal) {
  if (!guest_lock(&lock))
    return;
  struct flight *flight = collect_up_to(signal);
  if (flight)
    abandon(flight);
  free(map_take(&state.copy_times, signal.handle));
  guest_unlock(&lock);
}

bool flights_close_line(struct line *line) {
  if (!guest_lock(&lock))
    return false;
  collect(EVERYWHERE);
  for (struct flight *flight = line->first; state.running && flight; flight = flight->next) {
    if (flight->is_abandoned || !flight_has_ended(flight)) {
      abandon(flight);
    } else if (flight->plan.turn) { /* too late for its counters */
      turn_release(flight->plan.turn);
      flight->plan.turn = NULL;
    }
  }
  collect(IN_ORDER);
  bool is_empty = !line->first;
  guest_unlock(&lock);
  return is_empty;
}

bool flights_relay(void) {
  static uint64_t next_search;
  size_t relays = LOAD_RELAXED(state.relays);
  if (!relays)
    return false;
  /* A signal handler can leave the lock held for good, and the program must go on even so. */
  if (!guest_lock(&lock)) {
    flight_relay_all_that_ended();
    return true;
  }
  uint64_t now = now_ns(CLOCK_MONOTONIC);
  bool is_search_due = now > next_search;
  next_search = is_search_due ? now + SEARCH_EVERY_NS : next_search;
  collect(is_search_due ? EVERYWHERE : IN_ORDER);
  guest_unlock(&lock);
  if (LOAD_RELAXED(state.relays) < relays)
    worker_wake(); /* which keeps its naps short */
  return true;
}

static bool choose_signal(struct flight *flight, const struct flight_plan *plan,
                          hsa_signal_t signal, struct flight *earlier) {
  flight->program_signal = signal;
  if (!signal.handle)
    return flight_use_own_signal(flight);
  if (plan->is_copy)
    free(map_take(&state.copy_times, signal.handle));
  if (!earlier && !plan->must_relay && LOAD_RELAXED(signal_memory(signal)->value) == 1) {
    flight_watch(flight, signal);
    return handles_put(&watched, signal.handle, flight);
  }
  if (!plan->may_relay || !flight_use_own_signal(flight))
    return false;
  STORE_RELAXED(state.relays, state.relays + 1);
  if (worker_wake())
    return true;
  STORE_RELAXED(state.relays, state.relays - 1);
  return false;
}

static void add_to_line(struct flight *flight) {
  struct line *line = flight->plan.line;
  if (!line->first) {
    line->end = &line->first;
    line->next_busy = state.busy_lines;
    state.busy_lines = line;
  }
  *line->end = flight;
  line->end = &flight->next;
  flight->next = NULL;
  STORE_RELAXED(line->in_flight, line->in_flight + 1);
  STORE_RELAXED(state.count, state.count + 1);
}

static void poll_if_due(uint64_t now) {
  bool is_late = now > state.next_poll_ticks;
  if (is_late)
    state.next_poll_ticks = now + recorder_ticks_in(POLL_EVERY_NS);
  if (is_late || (!flight_has_spares() && state.count >= state.next_poll_count))
    collect(IN_ORDER);
}

static struct flight *launch(struct flight_plan *plan, hsa_signal_t *signal) {
  uint64_t now = plan->recorded ? plan->command.start : clock_ticks();
  poll_if_due(now);
  struct flight *earlier = handles_get(&watched, signal->handle) ? collect_up_to(*signal) : NULL;
  struct flight *flight = flight_take();
  if (!flight) {
    collect(IN_ORDER);
    earlier = handles_get(&watched, signal->handle);
    flight = flight_take();
  }
  if (!flight || !choose_signal(flight, plan, *signal, earlier)) {
    if (flight)
      flight_recycle(flight);
    if (earlier)
      earlier->is_spoiled = true;
    return NULL;
  }
  plan->command.id = plan->recorded ? ++state.last_id : 0;
  flight->plan = *plan;
  flight->plan.line = plan->line ? plan->line : &state.copies;
  flight->queued = system_clock_at(now);
  STORE_RELEASE(flight->is_relay_due, signal->handle && !flight_is_watched(flight));
  *signal = flight->completed;
  add_to_line(flight);
  return flight;
}

static void collect_at_exit(void) {
  flights_collect();
}

struct flight *flight_launch(struct flight_plan *plan, hsa_signal_t *signal) {
  static bool exit_handler_set;
  if (UNLIKELY(!LOAD_RELAXED(exit_handler_set)) && !EXCHANGE(exit_handler_set, true))
    atexit(collect_at_exit);
  if (!guest_lock(&lock))
    return NULL;
  hsa_signal_t program_signal = *signal;
  struct flight *flight = state.running ? launch(plan, signal) : NULL;
  guest_unlock(&lock);
  if (flight && plan->recorded && !plan->is_copy)
    command_record_submission(&plan->command, program_signal);
  return flight;
}

void flight_cancel(struct flight *flight, uint64_t id) {
  if (!guest_lock(&lock))
    return;
  if (flight->plan.command.id == id)
    abandon(flight);
  guest_unlock(&lock);
}

bool flights_copy_times(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t *times) {
  if (!guest_lock(&lock))
    return false;
  const hsa_amd_profiling_async_copy_time_t *kept = map_get(&state.copy_times, signal.handle);
  if (kept)
    *times = *kept;
  guest_unlock(&lock);
  return kept;
}

void flights_start(void) {
  if (!guest_lock(&lock))
    return;
  system_clock_start();
  state.running = true;
  guest_unlock(&lock);
}

void flights_release_spares(void) {
  if (!guest_lock(&lock))
    return;
  collect(EVERYWHERE);
  if (state.running)
    flight_destroy_spare_signals();
  guest_unlock(&lock);
}

void flights_stop(void) {
  if (!guest_lock(&lock))
    return;
  state.running = false;
  for (const struct line *line = state.busy_lines; line; line = line->next_busy)
    for (const struct flight *flight = line->first; flight; flight = flight->next)
      if (flight->plan.turn)
        turn_release(flight->plan.turn);
  flight_free_all();
  handles_clear(&watched);
  state.busy_lines = NULL;
  state.copies = (struct line){0};
  state.count = state.relays = 0;
  map_free_with_values(&state.copy_times);
  guest_unlock(&lock);
}
