/* The pass that gives each range the device time that was launched inside it: by its own thread if
 * it nests, and by its whole process otherwise.
 *
 * Each thread and process keeps a running sum of what it has launched, and a range gets the
 * difference between its ends. So a launch costs the same however many ranges are open. */
#pragma once

#include "merge/stream/walk.h"

struct inside_ranges {
  uint64_t device_ns;     /* may be unknown, once the analysis has ended */
  uint64_t unrecorded_ns; /* of the ranges' own time, so that launches may be missing */
};

/* A zeroed struct is ready. */
struct attribution {
  struct index sums;
  ARRAY(struct process_launches *) processes; /* by number */
};

/* It sees every launch, so a filter changes no range's device time. */
struct pass attribution_pass(struct attribution *attribution);

/* Call it when the range comes in the stream. `*inside` is added to when the range has ended, at
 * the latest in attribution_end. */
void attribution_open(struct attribution *attribution, const struct event *range,
                      struct inside_ranges *inside);

/* After the walk. Frees it too. */
void attribution_end(struct attribution *attribution);
