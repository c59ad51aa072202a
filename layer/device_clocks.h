/* Checks that a device's clock counts nanoseconds. A command is stamped as queued inside its
 * enqueue call, so two commands compare that clock's rate with the host's. All this needs the
 * layer's lock.
 */
#pragma once

#include "recorder/command.h"

struct clock_check;

/* NULL if memory runs out. */
struct clock_check *device_clock_of(uint64_t device);

/* For a command that was seen over at the tick `seen`. If the clock proves to have another unit, a
 * note says so, and readers then take none of the device's times. `clock` may be NULL. */
void device_clock_check(struct clock_check *clock, struct span enqueue,
                        const struct device_times *times, uint64_t seen);
