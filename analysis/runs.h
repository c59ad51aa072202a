#pragma once

#include "merge/timeline.h"

/* Each run lasts from the first to the last of its processes' spans, which are given by process
 * number; a process that was recorded by hand is a run of its own. A span that ends before it
 * starts is none. Returns the time from the first run to the last in which no run was under way. */
uint64_t time_between_runs(const struct profile *profile, const struct interval *spans);
