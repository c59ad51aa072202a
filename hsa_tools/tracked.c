#include "hsa_tools/tracked.h"

#include "format/limits.h"
#include "hsa_tools/system_clock.h"

#include <stdlib.h>

enum { TRACKED_IN_BLOCK = 64 };

/* This list only grows, so it can be read without the lock. */
static struct tracked_block {
  struct tracked_block *next;
  struct tracked_command commands[TRACKED_IN_BLOCK];
} * blocks;

static struct tracked_command *spares;
static size_t made_count;

static struct tracked_command *make_tracked(void) {
  if (made_count % TRACKED_IN_BLOCK == 0) {
    struct tracked_block *block = made_count < MOST_IN_FLIGHT ? calloc(1, sizeof *block) : NULL;
    if (!block)
      return NULL;
    PUSH_ATOMICALLY(blocks, block, next);
  }
  return &blocks->commands[made_count++ % TRACKED_IN_BLOCK];
}

struct tracked_command *tracked_take(void) {
  struct tracked_command *tracked = spares;
  if (!tracked)
    return make_tracked();
  spares = tracked->next;
  return tracked;
}

bool tracked_has_spares(void) {
  return spares;
}

/* The device wrote its signal last. Here the cache misses of a whole batch overlap. */
void tracked_recycle(struct tracked_command *tracked) {
  if (tracked->own.handle) {
    amd_signal_t *memory = signal_memory(tracked->own);
    memory->start_ts = memory->end_ts = 0;
    STORE_RELAXED(memory->value, 1);
  }
  tracked->is_spoiled = tracked->is_abandoned = false;
  tracked->plan.command.id = 0;
  tracked->next = spares;
  spares = tracked;
}

void tracked_watch(struct tracked_command *tracked, hsa_signal_t signal) {
  tracked->completed = signal;
  tracked->stale_end = signal_memory(signal)->end_ts;
}

/* It never wakes the host, so it takes none of the 4,096 events that a process may have. Nothing
 * waits for it either, so the runtime need not know when it is set. */
bool tracked_use_own_signal(struct tracked_command *tracked) {
  if (!tracked->own.handle && REAL(hsa_amd_signal_create)(1, 0, NULL, HSA_AMD_SIGNAL_AMD_GPU_ONLY,
                                                          &tracked->own) != HSA_STATUS_SUCCESS)
    return false;
  tracked->completed = tracked->own;
  tracked->stale_end = 0;
  return true;
}

/* The runtime's query succeeds even if nothing was stamped. */
static bool read_packet_times(const struct tracked_command *tracked,
                              hsa_amd_profiling_async_copy_time_t *raw) {
  const amd_signal_t *memory = signal_memory(tracked->completed);
  hsa_amd_profiling_dispatch_time_t times = {0};
  if (!memory->start_ts || !memory->end_ts || memory->end_ts == tracked->stale_end ||
      REAL(hsa_amd_profiling_get_dispatch_time)(tracked->plan.list->agent, tracked->completed,
                                                &times) != HSA_STATUS_SUCCESS)
    return false;
  *raw = (hsa_amd_profiling_async_copy_time_t){times.start, times.end};
  return true;
}

struct device_times tracked_read_times(const struct tracked_command *tracked,
                                       hsa_amd_profiling_async_copy_time_t *raw) {
  bool is_read = tracked->plan.is_copy
                     ? REAL(hsa_amd_profiling_get_async_copy_time)(tracked->completed, raw) ==
                           HSA_STATUS_SUCCESS
                     : read_packet_times(tracked, raw);
  if (!is_read || tracked->is_spoiled)
    return DEVICE_TIMES_UNKNOWN;
  return (struct device_times){tracked->queued, GTAP_UNKNOWN, system_clock_ns(raw->start),
                               system_clock_ns(raw->end)};
}

void tracked_relay(struct tracked_command *tracked, bool may_stamp) {
  if (!EXCHANGE(tracked->is_relay_due, false))
    return;
  if (may_stamp && tracked->plan.program_wants_times && !tracked->plan.is_copy) {
    signal_memory(tracked->program_signal)->start_ts = signal_memory(tracked->own)->start_ts;
    signal_memory(tracked->program_signal)->end_ts = signal_memory(tracked->own)->end_ts;
  }
  REAL(hsa_signal_subtract_screlease)(tracked->program_signal, 1);
}

void tracked_relay_all_that_ended(void) {
  for (struct tracked_block *block = LOAD_ACQUIRE(blocks); block; block = block->next)
    for (struct tracked_command *tracked = block->commands;
         tracked < block->commands + TRACKED_IN_BLOCK; tracked++)
      if (LOAD_ACQUIRE(tracked->is_relay_due) && tracked_has_ended(tracked))
        tracked_relay(tracked, true);
}

void tracked_destroy_spare_signals(void) {
  for (struct tracked_command *tracked = spares; tracked; tracked = tracked->next) {
    if (tracked->own.handle)
      REAL(hsa_signal_destroy)(tracked->own);
    tracked->own.handle = 0;
  }
}

void tracked_free_all(void) {
  for (struct tracked_block *block; (block = blocks); free(block))
    blocks = block->next;
  spares = NULL;
  made_count = 0;
}
