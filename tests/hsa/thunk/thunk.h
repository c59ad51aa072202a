/* A stand-in for libhsakmt, the driver's library beneath the real HSA runtime: a CPU and some GPUs.
 * Copies move data. Kernels do not execute; they take the time that they are told to.
 *
 * STUB_GPUS        how many (default 1)
 * STUB_GFX         their architecture, such as 90a (default 906)
 * STUB_KERNEL_US   a kernel takes this long (default 100), plus 10 ns per item along x
 * STUB_FAULT       "zero-times": every fifth kernel gets no stamps
 *                  "refuse-queue": the first queue of 128 slots is refused
 *                  "few-events": only 40 events can be made
 *                  "gated-counters": counters stay at zero
 *                  "lost-counts": every second reading of them writes nothing
 *                  "idle-cache": L2's counters stay at zero
 * STUB_TRUTH       a file that gets each kernel's start on the wall clock, and its duration */
#pragma once

#include "base/environment.h"
#include "base/now.h"

#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#pragma GCC visibility push(default)
#include <hsakmt.h>
#pragma GCC visibility pop

/* The functions are the driver's, and ignore much of what they are given. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { NS_PER_TICK = 10, TICK_ORIGIN = 777, IDLE_US = 30 };

static inline unsigned setting(const char *name, const char *fallback, int base) {
  return (unsigned)strtoul(variable_or(name, fallback), NULL, base);
}

static inline bool fault(const char *name) {
  return strcmp(variable_or("STUB_FAULT", ""), name) == 0;
}

static inline unsigned gpu_count(void) {
  return setting("STUB_GPUS", "1", 10);
}

static inline uint64_t gpu_ticks(void) {
  return now_ns(CLOCK_BOOTTIME) / NS_PER_TICK + TICK_ORIGIN;
}

static inline void *at_address(uint64_t address) {
  return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

/* What a device's interrupt does. With id 0, it sets each event whose mailbox has been written. */
void interrupt(uint32_t event_id);

struct ring {
  char *bytes;
  size_t size;
  uint64_t doorbell;
  uint64_t read;    /* copy engines only */
  uint64_t write;   /* copy engines only */
  void *descriptor; /* compute queues only: the runtime's amd_queue_t */
  unsigned node;
  bool stopping;
};

void *run_compute_queue(void *ring);
void *run_copy_engine(void *ring);
