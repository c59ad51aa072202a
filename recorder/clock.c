#include "recorder/clock.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#define ONE_NS_PER_TICK 4294967296.0

enum { PAIR_ATTEMPTS = 3, SHORTEST_CALIBRATION_NS = 100000 };

bool clock_uses_counter;

#if defined(__x86_64__)
static bool counter_is_invariant(void) {
  const unsigned power_leaf = 0x80000007;
  const unsigned invariant_bit = 1 << 8;
  unsigned unused = 0;
  unsigned features = 0;
  return os_trusts_cpu_counter() && __get_cpuid(power_leaf, &unused, &unused, &unused, &features) &&
         features & invariant_bit;
}
#elif defined(__aarch64__)
static bool counter_is_invariant(void) {
  return true;
}
#else
static bool counter_is_invariant(void) {
  return false;
}
#endif

void clock_choose(bool counter_allowed) {
  clock_uses_counter = counter_allowed && counter_is_invariant();
}

struct clock_pair clock_read_pair(void) {
  if (!clock_uses_counter) {
    uint64_t now = clock_ticks();
    return (struct clock_pair){now, now};
  }
  /* The narrowest bracket is the one that no interrupt fell into. */
  struct clock_pair best = {0};
  uint64_t narrowest = UINT64_MAX;
  for (int attempt = 0; attempt < PAIR_ATTEMPTS; attempt++) {
    uint64_t before = clock_ticks();
    uint64_t ns = os_raw_ns();
    uint64_t width = clock_ticks() - before;
    if (width < narrowest) {
      narrowest = width;
      best = (struct clock_pair){before + width / 2, ns};
    }
  }
  return best;
}

/* A thread that loses its CPU between two readings would shift all its times of day. */
struct clock_moment clock_read_moment(void) {
  struct clock_moment best = {0};
  uint64_t narrowest = UINT64_MAX;
  for (int attempt = 0; attempt < PAIR_ATTEMPTS; attempt++) {
    struct clock_moment moment = {.pair = clock_read_pair()};
    moment.wall_ns = os_wall_ns();
    moment.boot_ns = os_boot_ns();
    uint64_t width = os_raw_ns() - moment.pair.ns;
    if (width < narrowest) {
      narrowest = width;
      best = moment;
    }
  }
  return best;
}

uint64_t clock_tick_length(struct clock_pair base) {
  if (!clock_uses_counter)
    return (uint64_t)ONE_NS_PER_TICK;
  struct clock_pair now = clock_read_pair();
  while (now.ns - base.ns < SHORTEST_CALIBRATION_NS || now.ticks == base.ticks)
    now = clock_read_pair();
  return (uint64_t)((double)(now.ns - base.ns) / (double)(now.ticks - base.ticks) *
                    ONE_NS_PER_TICK);
}
