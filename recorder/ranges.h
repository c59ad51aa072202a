/* The program's own marks and ranges. A range is recorded when it ends, if it began while
 * recording was on. Names may be NULL, and an end without a beginning is ignored. */
#pragma once

#include <stdint.h>

void range_mark(const char *name);

/* These nest within a thread. */
void range_push(const char *name);
void range_pop(void);

/* These may end on another thread. */
void range_start(uint64_t id, const char *name);
void range_stop(uint64_t id);
