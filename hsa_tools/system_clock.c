#include "hsa_tools/system_clock.h"

#include "hsa_tools/runtime.h"

/* Reading the clock is a system call on old runtimes, so it is read this rarely and extrapolated.
 */
enum { PAIR_LIFETIME_NS = 10 * NS_PER_MS, LONG_DELAY_NS = 20000, PAIR_ATTEMPTS = 3 };

static uint64_t frequency;
static uint64_t whole_ns_per_count; /* 0 if it is not whole */
static struct clock_pair pair;
static uint64_t lifetime_ticks;
static double ns_per_tick;

void system_clock_start(void) {
  if (REAL(hsa_system_get_info)(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &frequency) !=
          HSA_STATUS_SUCCESS ||
      !frequency)
    frequency = NS_PER_SECOND;
  whole_ns_per_count = NS_PER_SECOND % frequency ? 0 : NS_PER_SECOND / frequency;
  pair.ticks = 0;
}

uint64_t system_clock_ns(uint64_t timestamp) {
  if (whole_ns_per_count)
    return timestamp * whole_ns_per_count;
  return timestamp / frequency * NS_PER_SECOND + timestamp % frequency * NS_PER_SECOND / frequency;
}

/* The tick comes first, so a delay between the two makes the estimate late. That only loosens the
 * bound by which commands are placed, and a long one is worth another try. */
static void read_pair(void) {
  for (int attempt = 0; attempt < PAIR_ATTEMPTS; attempt++) {
    uint64_t timestamp = 0;
    pair.ticks = clock_ticks();
    REAL(hsa_system_get_info)(HSA_SYSTEM_INFO_TIMESTAMP, &timestamp);
    pair.ns = system_clock_ns(timestamp);
    if (clock_ticks() - pair.ticks < recorder_ticks_in(LONG_DELAY_NS))
      return;
  }
}

uint64_t system_clock_at(uint64_t ticks) {
  if (!pair.ticks || ticks > pair.ticks + lifetime_ticks) {
    read_pair();
    lifetime_ticks = MAX(recorder_ticks_in(PAIR_LIFETIME_NS), 1);
    ns_per_tick = PAIR_LIFETIME_NS / (double)lifetime_ticks;
  }
  double elapsed = (double)(int64_t)(ticks - pair.ticks) * ns_per_tick;
  return pair.ns + (uint64_t)(int64_t)elapsed;
}
