/* The clock that stamps records: the CPU's counter where it is invariant, else the system's. */
#pragma once

#include "base/macros.h"
#include "base/os/clocks.h"

#include <stdbool.h>

/* One moment on both clocks. `ns` is os_raw_ns, which no time service adjusts. */
struct clock_pair {
  uint64_t ticks;
  uint64_t ns;
};

/* One moment on every clock that a file's header has. */
struct clock_moment {
  struct clock_pair pair;
  uint64_t wall_ns;
  uint64_t boot_ns;
};

extern HIDDEN bool clock_uses_counter;

/* Only if `clock_uses_counter`. */
ALWAYS_INLINE uint64_t clock_counter(void) {
  uint64_t ticks = 0;
#if defined(__x86_64__)
  ticks = __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
#endif
  return ticks;
}

ALWAYS_INLINE uint64_t clock_ticks(void) {
  return UNLIKELY(!clock_uses_counter) ? os_raw_ns() : clock_counter();
}

void clock_choose(bool counter_allowed);
struct clock_pair clock_read_pair(void);
struct clock_moment clock_read_moment(void);

/* Nanoseconds per tick, times 2^32, measured from `base` until now. Spins if `base` is too recent
 * to give a usable figure. */
uint64_t clock_tick_length(struct clock_pair base);
