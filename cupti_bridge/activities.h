/* Turns CUPTI's activity records into completions and allocations. Only one thread at a time may
 * call these. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* With `at_exit`, a record without times is of work that has not finished. */
void activity_take(const void *record, bool at_exit);

/* How many of the kernels that were recorded as submitted have had their record. */
uint64_t activities_launches_seen(void);
