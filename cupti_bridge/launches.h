/* Recent calls that gave the device work, by the correlation id that CUPTI's records carry. */
#pragma once

#include "recorder/command.h"

struct launch {
  uint32_t correlation;
  uint32_t function;
  uint32_t thread;
  bool recorded;    /* else the filters left it out */
  bool unfiltered;  /* its kernels have yet to pass the filters, as a graph's have */
  uint64_t command; /* the id under which it was recorded as submitted, or 0 */
  struct span call;
  uint64_t queued; /* on CUPTI's clock */
};

void launch_remember(const struct launch *launch);
/* False if it has been forgotten. A submitted command is handed out once, since it has one record.
 */
bool launch_recall(uint32_t correlation, struct launch *launch);
