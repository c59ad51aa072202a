/* The program's own marks and ranges. A range that begins while recording is on is written
 * then, and again, whole, when it ends. Names may be NULL, and an end without a beginning is
 * ignored. */
#pragma once

#include <stdint.h>

void range_mark(const char *name);

/* These nest within a thread and a domain, which may be NULL. Both return the range's depth from 0;
 * or -1 if there is none. */
int range_push(const void *domain, const char *name);
int range_pop(const void *domain);

/* These may end on another thread. */
void range_start(uint64_t id, const char *name);
void range_stop(uint64_t id);
