/* One command in flight: its signals, and how its end and its times are read. */
#pragma once

#include "hsa_tools/flights.h"

#include <hsa/amd_hsa_signal.h>

struct flight {
  struct flight *next;    /* in its line, or among the spares */
  hsa_signal_t own;       /* 0 until it first needs one */
  hsa_signal_t completed; /* by the device: its own or the program's */
  hsa_signal_t program_signal;
  uint64_t stale_end; /* the stamp that `completed` had before */
  uint64_t queued;
  bool is_relay_due;
  bool is_spoiled;   /* other work may have stamped its signal */
  bool is_abandoned; /* its end will never be seen */
  struct flight_plan plan;
};

static inline amd_signal_t *signal_memory(hsa_signal_t signal) {
  return (amd_signal_t *)(uintptr_t)signal.handle; // NOLINT(performance-no-int-to-ptr)
}

static inline bool flight_is_watched(const struct flight *flight) {
  return flight->completed.handle != flight->own.handle;
}

/* A program may raise its signal again at once, but a packet's stamp stays. */
static inline bool flight_has_ended(const struct flight *flight) {
  const amd_signal_t *signal = signal_memory(flight->completed);
  return LOAD_ACQUIRE(signal->value) < 1 || (flight_is_watched(flight) && !flight->plan.is_copy &&
                                             LOAD_ACQUIRE(signal->end_ts) != flight->stale_end);
}

/* One that has waited in a long line has left the cache. `flight` may be NULL. */
static inline void flight_prefetch(const struct flight *flight) {
  enum { CACHE_LINE = 64 };
  for (size_t at = 0; flight && at < sizeof *flight; at += CACHE_LINE)
    __builtin_prefetch((const char *)flight + at, 1);
}

/* The rest are for the holder of the flights' lock. NULL at the limit, or without memory. */
struct flight *flight_take(void);
bool flight_has_spares(void);
void flight_recycle(struct flight *flight);

void flight_watch(struct flight *flight, hsa_signal_t signal);
bool flight_use_own_signal(struct flight *flight);

/* In nanoseconds, or unknown. `raw` gets them as the runtime gave them. */
struct device_times flight_read_times(const struct flight *flight,
                                      hsa_amd_profiling_async_copy_time_t *raw);

/* Counts the program's signal down, once. These two need no lock. */
void flight_relay(struct flight *flight, bool may_stamp);
void flight_relay_all_that_ended(void);

void flight_destroy_spare_signals(void);
/* Flights that are unfinished keep their signals, which go with the departing runtime. */
void flight_free_all(void);
