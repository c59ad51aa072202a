#include "hsa_tools/flights.h"

#include "base/map.h"
#include "hsa_tools/system_clock.h"
#include "hsa_tools/turns.h"
#include "recorder/guest.h"

#include <hsa/amd_hsa_signal.h>
#include <stdlib.h>

/* A signal that can wake the host takes one of the 4,096 events that a process may have, so it is
 * used only where the program's own signal is waiting on it. */
enum pool { POOL_QUIET, POOL_WAKING, POOL_COUNT };
static const size_t pool_limits[POOL_COUNT] = {65536, 1024};

enum { POLL_EVERY_NS = 2 * NS_PER_MS, POLL_SLACK = 64 };

struct flight {
  struct flight *previous;
  struct flight *next;
  struct flight_plan plan;
  hsa_signal_t signal;
  enum pool pool;
  uint64_t queued;
  bool listed;
  bool done;
  bool handler_armed;
};

/* The runtime runs no callback from the functions that are called with this held. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
HOLD_ACROSS_FORKS(lock);

static struct flight in_flight = {.previous = &in_flight, .next = &in_flight};

static struct {
  bool running;
  struct flight *spares[POOL_COUNT];
  size_t made[POOL_COUNT];
  size_t count;
  size_t next_poll_count;
  uint64_t next_poll_ticks;
  uint64_t last_id;
  struct map copy_times;
} state;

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
    REAL(hsa_signal_silent_store_relaxed)(flight->signal, 1);
    return flight;
  }
  flight = state.made[pool] < pool_limits[pool] ? calloc(1, sizeof *flight) : NULL;
  uint64_t attributes = pool == POOL_QUIET ? HSA_AMD_SIGNAL_AMD_GPU_ONLY : 0;
  if (!flight ||
      REAL(hsa_amd_signal_create)(1, 0, NULL, attributes, &flight->signal) != HSA_STATUS_SUCCESS) {
    free(flight);
    return NULL;
  }
  flight->pool = pool;
  state.made[pool]++;
  return flight;
}

static void recycle_if_idle(struct flight *flight) {
  if (flight->listed || flight->handler_armed)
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
  if (plan->program_signal.handle && plan->program_wants_times && !plan->is_copy) {
    memory_of(plan->program_signal)->start_ts = memory_of(flight->signal)->start_ts;
    memory_of(plan->program_signal)->end_ts = memory_of(flight->signal)->end_ts;
  }
  if (plan->progress) {
    STORE_RELAXED(plan->progress->finished, MAX(plan->progress->finished, plan->position + 1));
    FETCH_ADD(plan->progress->in_flight, UINT64_MAX);
  }
}

/* Newest first: whatever a finished command depended on is then found finished too. */
static void find_finished(void) {
  for (struct flight *flight = in_flight.previous; flight != &in_flight; flight = flight->previous)
    flight->done = LOAD_ACQUIRE(memory_of(flight->signal)->value) < 1 &&
                   (!flight->plan.turn || turn_is_over(flight->plan.turn));
}

static void collect(void) {
  if (!state.running || !state.count)
    return;
  do
    find_finished();
  while (turns_advance());
  uint64_t seen = clock_ticks();
  for (struct flight *flight = in_flight.next; flight != &in_flight; flight = flight->next)
    if (flight->done)
      land(flight, seen);
  for (struct flight *flight = in_flight.next, *next = NULL; flight != &in_flight; flight = next) {
    next = flight->next;
    if (!flight->done)
      continue;
    if (flight->plan.program_signal.handle)
      REAL(hsa_signal_subtract_screlease)(flight->plan.program_signal, 1);
    flight->previous->next = next;
    next->previous = flight->previous;
    flight->listed = false;
    state.count--;
    recycle_if_idle(flight);
  }
  state.next_poll_count = 2 * state.count + POLL_SLACK;
}

void flights_collect(void) {
  pthread_mutex_lock(&lock);
  KEEPING_ERRNO(collect());
  pthread_mutex_unlock(&lock);
}

static void collect_at_exit(void) {
  if (guest_lock_at_exit(&lock)) {
    KEEPING_ERRNO(collect());
    pthread_mutex_unlock(&lock);
  }
}

static bool on_signal(hsa_signal_value_t value, void *context) {
  (void)value;
  struct flight *flight = context;
  pthread_mutex_lock(&lock);
  if (flight->listed)
    collect();
  flight->handler_armed = false;
  if (state.running)
    recycle_if_idle(flight);
  pthread_mutex_unlock(&lock);
  return false;
}

struct flight *flight_prepare(const struct flight_plan *plan, hsa_signal_t *signal) {
  static bool exit_handler_set;
  /* The end of a turn wakes the host anyway. */
  enum pool pool = plan->program_signal.handle && !plan->turn ? POOL_WAKING : POOL_QUIET;
  uint64_t now = clock_ticks();
  pthread_mutex_lock(&lock);
  if (state.count > state.next_poll_count || now > state.next_poll_ticks ||
      (!state.spares[pool] && state.made[pool] == pool_limits[pool])) {
    state.next_poll_ticks = now + recorder_ticks_in(POLL_EVERY_NS);
    collect();
  }
  struct flight *flight = state.running ? take_from(pool) : NULL;
  uint64_t queued = flight ? system_clock_at(plan->record.enqueue.start) : 0;
  pthread_mutex_unlock(&lock);
  if (!flight)
    return NULL;
  flight->plan = *plan;
  flight->queued = queued;
  memory_of(flight->signal)->start_ts = memory_of(flight->signal)->end_ts = 0;
  *signal = flight->signal;
  if (!EXCHANGE(exit_handler_set, true))
    atexit(collect_at_exit);
  return flight;
}

void flight_submit(struct flight *flight, struct span enqueue) {
  struct flight_plan *plan = &flight->plan;
  bool wakes = flight->pool == POOL_WAKING;
  pthread_mutex_lock(&lock);
  plan->record.enqueue = enqueue;
  if (plan->recorded) {
    plan->record.fields[COMMAND_ID] = ++state.last_id;
    command_write_submitted(&plan->record);
  }
  if (plan->progress)
    FETCH_ADD(plan->progress->in_flight, 1);
  flight->previous = in_flight.previous;
  flight->next = &in_flight;
  in_flight.previous = flight->previous->next = flight;
  flight->listed = true;
  flight->handler_armed = wakes;
  state.count++;
  pthread_mutex_unlock(&lock);
  if (wakes)
    REAL(hsa_amd_signal_async_handler)
  (flight->signal, HSA_SIGNAL_CONDITION_LT, 1, on_signal, flight);
}

void flight_cancel(struct flight *flight) {
  pthread_mutex_lock(&lock);
  recycle_if_idle(flight);
  pthread_mutex_unlock(&lock);
}

bool flights_copy_times(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t *times) {
  pthread_mutex_lock(&lock);
  const hsa_amd_profiling_async_copy_time_t *kept = map_get(&state.copy_times, signal.handle);
  if (kept)
    *times = *kept;
  pthread_mutex_unlock(&lock);
  return kept;
}

void flights_forget_copy_times(hsa_signal_t signal) {
  pthread_mutex_lock(&lock);
  free(map_take(&state.copy_times, signal.handle));
  pthread_mutex_unlock(&lock);
}

void flights_start(void) {
  pthread_mutex_lock(&lock);
  system_clock_start();
  state.running = true;
  pthread_mutex_unlock(&lock);
}

/* A flight that is unfinished, or whose handler may yet run, is left to the departing runtime. */
void flights_stop(void) {
  pthread_mutex_lock(&lock);
  collect();
  state.running = false;
  for (enum pool pool = 0; pool < POOL_COUNT; pool++) {
    for (struct flight *flight; (flight = state.spares[pool]); free(flight)) {
      state.spares[pool] = flight->next;
      REAL(hsa_signal_destroy)(flight->signal);
    }
    state.made[pool] = 0;
  }
  in_flight.previous = in_flight.next = &in_flight;
  state.count = 0;
  map_free_with_values(&state.copy_times);
  pthread_mutex_unlock(&lock);
}
