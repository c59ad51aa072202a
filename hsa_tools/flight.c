#include "hsa_tools/flight.h"

#include "hsa_tools/system_clock.h"

#include <stdlib.h>

enum { MOST_FLIGHTS = 65536, BLOCK_FLIGHTS = 64 };

/* This list only grows, so it can be read without the lock. */
static struct block {
  struct block *next;
  struct flight flights[BLOCK_FLIGHTS];
} * blocks;

static struct flight *spares;
static size_t made_count;

static struct flight *make_flight(void) {
  if (made_count % BLOCK_FLIGHTS == 0) {
    struct block *block = made_count < MOST_FLIGHTS ? calloc(1, sizeof *block) : NULL;
    if (!block)
      return NULL;
    PUSH_ATOMICALLY(blocks, block, next);
  }
  return &blocks->flights[made_count++ % BLOCK_FLIGHTS];
}

struct flight *flight_take(void) {
  struct flight *flight = spares;
  if (!flight)
    return make_flight();
  spares = flight->next;
  return flight;
}

bool flight_has_spares(void) {
  return spares;
}

/* The device wrote its signal last. Here the cache misses of a whole batch overlap. */
void flight_recycle(struct flight *flight) {
  if (flight->own.handle) {
    amd_signal_t *memory = signal_memory(flight->own);
    memory->start_ts = memory->end_ts = 0;
    STORE_RELAXED(memory->value, 1);
  }
  flight->is_spoiled = flight->is_abandoned = false;
  flight->plan.command.id = 0;
  flight->next = spares;
  spares = flight;
}

void flight_watch(struct flight *flight, hsa_signal_t signal) {
  flight->completed = signal;
  flight->stale_end = signal_memory(signal)->end_ts;
}

/* It never wakes the host, so it takes none of the 4,096 events that a process may have. Nothing
 * waits for it either, so the runtime need not know when it is set. */
bool flight_use_own_signal(struct flight *flight) {
  if (!flight->own.handle && REAL(hsa_amd_signal_create)(1, 0, NULL, HSA_AMD_SIGNAL_AMD_GPU_ONLY,
                                                         &flight->own) != HSA_STATUS_SUCCESS)
    return false;
  flight->completed = flight->own;
  flight->stale_end = 0;
  return true;
}

/* The runtime's query succeeds even if nothing was stamped. */
static bool read_packet_times(const struct flight *flight,
                              hsa_amd_profiling_async_copy_time_t *raw) {
  const amd_signal_t *memory = signal_memory(flight->completed);
  hsa_amd_profiling_dispatch_time_t times = {0};
  if (!memory->start_ts || !memory->end_ts || memory->end_ts == flight->stale_end ||
      REAL(hsa_amd_profiling_get_dispatch_time)(flight->plan.line->agent, flight->completed,
                                                &times) != HSA_STATUS_SUCCESS)
    return false;
  *raw = (hsa_amd_profiling_async_copy_time_t){times.start, times.end};
  return true;
}

struct device_times flight_read_times(const struct flight *flight,
                                      hsa_amd_profiling_async_copy_time_t *raw) {
  bool is_read = flight->plan.is_copy
                     ? REAL(hsa_amd_profiling_get_async_copy_time)(flight->completed, raw) ==
                           HSA_STATUS_SUCCESS
                     : read_packet_times(flight, raw);
  if (!is_read || flight->is_spoiled)
    return DEVICE_TIMES_UNKNOWN;
  return (struct device_times){flight->queued, GTAP_UNKNOWN, system_clock_ns(raw->start),
                               system_clock_ns(raw->end)};
}

void flight_relay(struct flight *flight, bool may_stamp) {
  if (!EXCHANGE(flight->is_relay_due, false))
    return;
  if (may_stamp && flight->plan.program_wants_times && !flight->plan.is_copy) {
    signal_memory(flight->program_signal)->start_ts = signal_memory(flight->own)->start_ts;
    signal_memory(flight->program_signal)->end_ts = signal_memory(flight->own)->end_ts;
  }
  REAL(hsa_signal_subtract_screlease)(flight->program_signal, 1);
}

void flight_relay_all_that_ended(void) {
  for (struct block *block = LOAD_ACQUIRE(blocks); block; block = block->next)
    for (struct flight *flight = block->flights; flight < block->flights + BLOCK_FLIGHTS; flight++)
      if (LOAD_ACQUIRE(flight->is_relay_due) && flight_has_ended(flight))
        flight_relay(flight, true);
}

void flight_destroy_spare_signals(void) {
  for (struct flight *flight = spares; flight; flight = flight->next) {
    if (flight->own.handle)
      REAL(hsa_signal_destroy)(flight->own);
    flight->own.handle = 0;
  }
}

void flight_free_all(void) {
  for (struct block *block; (block = blocks); free(block))
    blocks = block->next;
  spares = NULL;
  made_count = 0;
}
