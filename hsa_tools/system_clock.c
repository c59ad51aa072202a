#include "hsa_tools/system_clock.h"

#include "hsa_tools/runtime.h"

/* Reading the clock is a system call on old runtimes, so it is read this rarely and extrapolated.
 */
enum { PAIR_LIFETIME_NS = 10 * NS_PER_MS };

static uint64_t frequency;
static struct clock_pair pair;
static uint64_t lifetime_ticks;

void system_clock_start(void) {
  if (REAL(hsa_system_get_info)(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &frequency) !=
          HSA_STATUS_SUCCESS ||
      !frequency)
    frequency = NS_PER_SECOND;
  pair.ticks = 0;
}

uint64_t system_clock_ns(uint64_t timestamp) {
  return timestamp / frequency * NS_PER_SECOND + timestamp % frequency * NS_PER_SECOND / frequency;
}

uint64_t system_clock_at(uint64_t ticks) {
  if (!pair.ticks || ticks > pair.ticks + lifetime_ticks) {
    /* The tick comes first, so a delay between the two makes the estimate late. That only loosens
     * the bound by which the command is placed. */
    uint64_t timestamp = 0;
    pair.ticks = clock_ticks();
    REAL(hsa_system_get_info)(HSA_SYSTEM_INFO_TIMESTAMP, &timestamp);
    pair.ns = system_clock_ns(timestamp);
    lifetime_ticks = MAX(recorder_ticks_in(PAIR_LIFETIME_NS), 1);
  }
  double elapsed =
      (double)(int64_t)(ticks - pair.ticks) / (double)lifetime_ticks * PAIR_LIFETIME_NS;
  return pair.ns + (uint64_t)(int64_t)elapsed;
}
