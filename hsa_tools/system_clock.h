/* The runtime's own clock, on which it gives device times. Only one thread at a time may call
 * these. */
#pragma once

#include <stdint.h>

void system_clock_start(void);
uint64_t system_clock_ns(uint64_t timestamp);
/* What that clock read, in nanoseconds, at a recent tick of the recorder's. */
uint64_t system_clock_at(uint64_t ticks);
