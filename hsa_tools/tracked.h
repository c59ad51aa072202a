/* One command that the tracker follows: its signals, and how its end and its times are read. */
#pragma once

#include "hsa_tools/tracker.h"

#include <hsa/amd_hsa_signal.h>

struct tracked_command {
  struct tracked_command *next; /* in its list, or among the spares */
  hsa_signal_t own;             /* 0 until it first needs one */
  hsa_signal_t completed;       /* by the device: its own or the program's */
  hsa_signal_t program_signal;
  uint64_t stale_end; /* the stamp that `completed` had before */
  uint64_t queued;
  bool is_relay_due;
  bool is_spoiled;   /* other work may have stamped its signal */
  bool is_abandoned; /* its end will never be seen */
  struct tracking_plan plan;
};

static inline amd_signal_t *signal_memory(hsa_signal_t signal) {
  return (amd_signal_t *)(uintptr_t)signal.handle; // NOLINT(performance-no-int-to-ptr)
}

static inline bool tracked_is_watched(const struct tracked_command *tracked) {
  return tracked->completed.handle != tracked->own.handle;
}

/* A program may raise its signal again at once, but a packet's stamp stays. */
static inline bool tracked_has_ended(const struct tracked_command *tracked) {
  const amd_signal_t *signal = signal_memory(tracked->completed);
  return LOAD_ACQUIRE(signal->value) < 1 ||
         (tracked_is_watched(tracked) && !tracked->plan.is_copy &&
          LOAD_ACQUIRE(signal->end_ts) != tracked->stale_end);
}

/* One that has waited in a long list has left the cache. `tracked` may be NULL. */
static inline void tracked_prefetch(const struct tracked_command *tracked) {
  enum { CACHE_LINE = 64 };
  for (size_t at = 0; tracked && at < sizeof *tracked; at += CACHE_LINE)
    __builtin_prefetch((const char *)tracked + at, 1);
}

/* The rest are for the holder of the tracker's lock. NULL at the limit, or without memory. */
struct tracked_command *tracked_take(void);
bool tracked_has_spares(void);
void tracked_recycle(struct tracked_command *tracked);

void tracked_watch(struct tracked_command *tracked, hsa_signal_t signal);
bool tracked_use_own_signal(struct tracked_command *tracked);

/* In nanoseconds, or unknown. `raw` gets them as the runtime gave them. */
struct device_times tracked_read_times(const struct tracked_command *tracked,
                                       hsa_amd_profiling_async_copy_time_t *raw);

/* Counts the program's signal down, once. These two need no lock. */
void tracked_relay(struct tracked_command *tracked, bool may_stamp);
void tracked_relay_all_that_ended(void);

void tracked_destroy_spare_signals(void);
/* Commands that are unfinished keep their signals, which go with the departing runtime. */
void tracked_free_all(void);
