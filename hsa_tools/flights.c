#include "hsa_tools/flights.h"

#include "base/map.h"
#include "hsa_tools/system_clock.h"
#include "hsa_tools/turns.h"
#include "recorder/lock.h"

#include <hsa/amd_hsa_signal.h>
#include <stdlib.h>

/* A signal that can wake the host takes one of the 4,096 events that a process may have, so it is
 * used only where the program's own signal is waiting on it. */
enum pool { POOL_QUIET, POOL_WAKING, POOL_COUNT };
static const size_t pool_limits[POOL_COUNT] = {65536, 1024};

enum { POLL_EVERY_NS = 2 * NS_PER_MS, POLL_SLACK = 32, BATCH = 64 };

struct flight {
  struct flight *next;
  hsa_signal_t signal;
  uint64_t queued;
  enum pool pool;
  bool in_use;
  bool handler_armed;
  bool fired; /* the program's signal */
  struct flight_plan plan;
};

/* The runtime runs no callback from the functions that are called with this held. */
static struct guest_lock lock;
HOLD_ACROSS_FORKS(lock);

static struct {
  bool running;
  bool distrusts_order;
  struct flight *spares[POOL_COUNT];
  size_t made[POOL_COUNT];
  struct line *busy_lines;
  struct line copies;
  size_t count;
  size_t next_poll_count;
  uint64_t next_poll_ticks;
  uint64_t last_id;
  struct map copy_times;
} state;

/* With counters, kernels wait for turns that only the lock's holder can give. It must not be lost
 * then, so signals are deferred. */
static bool defers_signals;
static struct guest_visit visit_of_holder;

static bool lock_flights(void) {
  if (!defers_signals)
    return guest_lock(&lock);
  struct guest_visit visit = guest_enter_blocking_signals();
  bool locked = guest_lock(&lock);
  if (locked)
    visit_of_holder = visit;
  else
    guest_leave(visit);
  return locked;
}

static void unlock_flights(void) {
  if (!defers_signals) {
    guest_unlock(&lock);
    return;
  }
  struct guest_visit visit = visit_of_holder;
  guest_unlock(&lock);
  guest_leave(visit);
}

/* A forked child cannot use its parent's runtime. */
static void stand_down(void) {
  state.running = false;
}
AFTER_FORK(stand_down);

static amd_signal_t *memory_of(hsa_signal_t signal) {
  return (amd_signal_t *)(uintptr_t)signal.handle; // NOLINT(performance-no-int-to-ptr)
}

static struct flight *take_from(enum pool pool) {
  struct flight *flight = state.spares[pool];
  if (flight) {
    state.spares[pool] = flight->next;
    /* Nothing waits for it, so the runtime need not know. */
    amd_signal_t *memory = memory_of(flight->signal);
    memory->start_ts = memory->end_ts = 0;
    STORE_RELAXED(memory->value, 1);
    return flight;
  }
  flight = state.made[pool] < pool_limits[pool] ? malloc(sizeof *flight) : NULL;
  uint64_t attributes = pool == POOL_QUIET ? HSA_AMD_SIGNAL_AMD_GPU_ONLY : 0;
  if (!flight ||
      REAL(hsa_amd_signal_create)(1, 0, NULL, attributes, &flight->signal) != HSA_STATUS_SUCCESS) {
    free(flight);
    return NULL;
  }
  flight->pool = pool;
  flight->in_use = flight->handler_armed = false;
  memory_of(flight->signal)->start_ts = memory_of(flight->signal)->end_ts = 0;
  state.made[pool]++;
  return flight;
}

static void recycle_if_idle(struct flight *flight) {
  if (flight->in_use || flight->handler_armed)
    return;
  flight->next = state.spares[flight->pool];
  state.spares[flight->pool] = flight;
}

static void keep_copy_times(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t times) {
  hsa_amd_profiling_async_copy_time_t *kept = malloc(sizeof *kept);
  free(map_take(&state.copy_times, signal.handle));
  if (kept && map_put(&state.copy_times, signal.handle, kept))
    *kept = times;
  else
    free(kept);
}

/* With profiling off the queries still succeed, so the stamps were cleared to show it. */
static struct device_times read_times(const struct flight *flight) {
  const struct flight_plan *plan = &flight->plan;
  const amd_signal_t *own = memory_of(flight->signal);
  hsa_amd_profiling_async_copy_time_t copy = {0};
  hsa_amd_profiling_dispatch_time_t dispatch = {0};
  if (plan->is_copy) {
    if (REAL(hsa_amd_profiling_get_async_copy_time)(flight->signal, &copy) != HSA_STATUS_SUCCESS)
      return DEVICE_TIMES_UNKNOWN;
    if (plan->program_wants_times)
      keep_copy_times(plan->program_signal, copy);
    dispatch = (hsa_amd_profiling_dispatch_time_t){copy.start, copy.end};
  } else if (!own->start_ts || !own->end_ts ||
             REAL(hsa_amd_profiling_get_dispatch_time)(plan->agent, flight->signal, &dispatch) !=
                 HSA_STATUS_SUCCESS) {
    return DEVICE_TIMES_UNKNOWN;
  }
  return (struct device_times){flight->queued, GTAP_UNKNOWN, system_clock_ns(dispatch.start),
                               system_clock_ns(dispatch.end)};
}

static void land(struct flight *flight, uint64_t seen) {
  const struct flight_plan *plan = &flight->plan;
  if (plan->recorded) {
    struct device_times times = read_times(flight);
    if (plan->turn)
      turn_write_completed(plan->turn, &plan->record, &times, seen);
    else
      command_write_completed(&plan->record, 0, &times, seen);
  }
  if (plan->turn)
    turn_free(plan->turn);
  if (plan->program_signal.handle && plan->program_wants_times && !plan->is_copy &&
      !LOAD_RELAXED(flight->fired)) {
    memory_of(plan->program_signal)->start_ts = memory_of(flight->signal)->start_ts;
    memory_of(plan->program_signal)->end_ts = memory_of(flight->signal)->end_ts;
  }
  STORE_RELAXED(plan->line->finished, MAX(plan->line->finished, plan->position + 1));
  STORE_RELAXED(plan->line->in_flight, plan->line->in_flight - 1);
  STORE_RELAXED(state.count, state.count - 1);
}

static bool has_finished(const struct flight *flight) {
  return LOAD_ACQUIRE(memory_of(flight->signal)->value) < 1 &&
         (!flight->plan.turn || turn_is_over(flight->plan.turn));
}

static void release(struct flight *flight) {
  flight->in_use = false;
  recycle_if_idle(flight);
}

struct sweep {
  size_t unfinished;      /* of those that it had to look at */
  struct flight *to_fire; /* oldest first */
  struct flight **next_to_fire;
};

/* Takes at most a batch of finished flights out of the line, so that one reading of the clock
 * serves them while they are still in the cache. Nothing can have finished beyond a packet that
 * waits for an unfinished one, so the cost does not grow with the length of a queue. */
static size_t take_finished(struct line *line, struct flight *batch[BATCH], size_t *unfinished) {
  size_t count = 0;
  struct flight **link = &line->first;
  for (struct flight *flight; count < BATCH && (flight = *link);) {
    if (link != &line->first && flight->plan.waits_for_earlier && !state.distrusts_order)
      break;
    if (has_finished(flight)) {
      batch[count++] = flight;
      *link = flight->next;
    } else {
      link = &flight->next;
      ++*unfinished;
    }
  }
  if (!*link)
    line->end = link;
  return count;
}

static void sweep_line(struct line *line, struct sweep *sweep) {
  struct flight *batch[BATCH];
  size_t count = 0;
  do {
    count = take_finished(line, batch, &sweep->unfinished);
    uint64_t seen = count ? clock_ticks() : 0;
    for (size_t at = 0; at < count; at++) {
      land(batch[at], seen);
      if (batch[at]->plan.program_signal.handle) {
        *sweep->next_to_fire = batch[at];
        sweep->next_to_fire = &batch[at]->next;
      } else {
        release(batch[at]);
      }
    }
  } while (count == BATCH);
}

/* Records what has finished. Returns the flights whose programs' signals are yet to be fired. */
static struct flight *sweep_lines(void) {
  struct sweep sweep = {.next_to_fire = &sweep.to_fire};
  turns_advance();
  for (struct line **link = &state.busy_lines, *line; (line = *link);) {
    sweep_line(line, &sweep);
    if (line->first)
      link = &line->next_busy;
    else
      *link = line->next_busy;
  }
  *sweep.next_to_fire = NULL;
  state.next_poll_count = state.count + sweep.unfinished + POLL_SLACK;
  return sweep.to_fire;
}

static void fire(struct flight *flight) {
  if (!EXCHANGE(flight->fired, true))
    REAL(hsa_signal_subtract_screlease)(flight->plan.program_signal, 1);
}

static void collect(void) {
  if (!state.running || !state.count)
    return;
  for (struct flight *landed = sweep_lines(), *later = NULL; landed; landed = later) {
    /* What these depended on may have finished just after its own line was looked at. */
    later = sweep_lines();
    saving_flush_essentials();
    for (struct flight *next = NULL; landed; landed = next) {
      next = landed->next;
      fire(landed);
      release(landed);
    }
  }
}

bool flights_collect(void) {
  if (!lock_flights())
    return false;
  KEEPING_ERRNO(collect());
  unlock_flights();
  return true;
}

bool flights_any_unfinished(void) {
  return LOAD_RELAXED(state.count);
}

static void collect_at_exit(void) {
  flights_collect();
}

static bool on_signal(hsa_signal_value_t value, void *context) {
  (void)value;
  struct flight *flight = context;
  if (!lock_flights()) {
    fire(flight);
    return false;
  }
  if (flight->in_use)
    collect();
  /* The program must get its signal even if an earlier packet's never fires. */
  if (flight->in_use) {
    state.distrusts_order = true;
    collect();
    state.distrusts_order = false;
  }
  flight->handler_armed = false;
  if (state.running) {
    fire(flight); /* in case it never got into its line */
    recycle_if_idle(flight);
  }
  unlock_flights();
  return false;
}

static struct flight *prepare(const struct flight_plan *plan, hsa_signal_t *signal) {
  /* The end of a turn wakes the host anyway. */
  enum pool pool = plan->program_signal.handle && !plan->turn ? POOL_WAKING : POOL_QUIET;
  uint64_t now = plan->recorded ? plan->record.enqueue.start : clock_ticks();
  bool is_late = now > state.next_poll_ticks;
  if (is_late)
    state.next_poll_ticks = now + recorder_ticks_in(POLL_EVERY_NS);
  if (is_late || (!state.spares[pool] &&
                  (state.count >= state.next_poll_count || state.made[pool] == pool_limits[pool])))
    collect();
  struct flight *flight = state.running ? take_from(pool) : NULL;
  if (!flight)
    return NULL;
  flight->plan = *plan;
  flight->fired = false;
  flight->plan.line = plan->line ? plan->line : &state.copies;
  flight->queued = system_clock_at(now);
  *signal = flight->signal;
  return flight;
}

static void add_to_line(struct flight *flight) {
  struct flight_plan *plan = &flight->plan;
  struct line *line = plan->line;
  if (plan->recorded) {
    plan->record.fields[COMMAND_ID] = ++state.last_id;
    command_write_submitted(&plan->record);
  }
  if (!line->first) {
    line->end = &line->first;
    line->next_busy = state.busy_lines;
    state.busy_lines = line;
  }
  *line->end = flight;
  line->end = &flight->next;
  flight->next = NULL;
  flight->in_use = true;
  flight->handler_armed = flight->pool == POOL_WAKING;
  STORE_RELAXED(line->in_flight, line->in_flight + 1);
  STORE_RELAXED(state.count, state.count + 1);
}

/* These two calls take other locks, so they are made without ours. */
static void watch_for_ending(struct flight *flight) {
  static bool exit_handler_set;
  if (!LOAD_RELAXED(exit_handler_set) && !EXCHANGE(exit_handler_set, true))
    atexit(collect_at_exit);
  __typeof__(&hsa_amd_signal_async_handler) add_handler = REAL(hsa_amd_signal_async_handler);
  if (flight->pool == POOL_WAKING)
    add_handler(flight->signal, HSA_SIGNAL_CONDITION_LT, 1, on_signal, flight);
}

bool flight_launch(const struct flight_plan *plan, hsa_signal_t *signal) {
  if (!lock_flights())
    return false;
  struct flight *flight = prepare(plan, signal);
  if (flight)
    add_to_line(flight);
  unlock_flights();
  if (flight)
    watch_for_ending(flight);
  return flight;
}

struct flight *flight_prepare(const struct flight_plan *plan, hsa_signal_t *signal) {
  if (!lock_flights())
    return NULL;
  struct flight *flight = prepare(plan, signal);
  unlock_flights();
  return flight;
}

void flight_submit(struct flight *flight, struct span enqueue) {
  flight->plan.record.enqueue = enqueue;
  if (lock_flights()) {
    add_to_line(flight);
    unlock_flights();
  }
  watch_for_ending(flight);
}

void flight_cancel(struct flight *flight) {
  if (!lock_flights())
    return;
  recycle_if_idle(flight);
  unlock_flights();
}

bool flights_line_is_empty(const struct line *line) {
  if (!lock_flights())
    return false;
  bool is_empty = !line->first;
  unlock_flights();
  return is_empty;
}

bool flights_copy_times(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t *times) {
  if (!lock_flights())
    return false;
  const hsa_amd_profiling_async_copy_time_t *kept = map_get(&state.copy_times, signal.handle);
  if (kept)
    *times = *kept;
  unlock_flights();
  return kept;
}

void flights_forget_copy_times(hsa_signal_t signal) {
  if (!lock_flights())
    return;
  free(map_take(&state.copy_times, signal.handle));
  unlock_flights();
}

void flights_start(void) {
  defers_signals = collector_settings()->values[OPTION_COUNTERS].text;
  if (!lock_flights())
    return;
  system_clock_start();
  state.running = true;
  unlock_flights();
}

/* A flight that is unfinished, or whose handler may yet run, is left to the departing runtime. */
void flights_stop(void) {
  if (!lock_flights())
    return;
  collect();
  state.running = false;
  for (enum pool pool = 0; pool < POOL_COUNT; pool++) {
    for (struct flight *flight; (flight = state.spares[pool]); free(flight)) {
      state.spares[pool] = flight->next;
      REAL(hsa_signal_destroy)(flight->signal);
    }
    state.made[pool] = 0;
  }
  state.busy_lines = NULL;
  state.copies = (struct line){0};
  state.count = 0;
  map_free_with_values(&state.copy_times);
  unlock_flights();
}
