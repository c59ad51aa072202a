/* Tells the reader when something was left out on purpose. A pause is written when the first thing
 * is left out, and again, whole, before recording goes on. Whatever is left out began inside one.
 */
#pragma once

#include "format/records.h"

/* The pause of everything, or of launches alone. A zeroed one is not in progress. Callers must
 * keep two threads from using one at once. */
struct pause {
  uint64_t id; /* 0 while none is in progress */
  enum gtap_pause_reason reason;
  uint64_t start;
  /* The starts of what has been left out since it began. */
  uint64_t earliest;
  uint64_t latest;
};

/* Makes sure that a pause with this reason covers `ticks`, which may lie in the past. */
void pause_cover(struct pause *pause, enum gtap_pause_reason reason, uint64_t ticks);

/* Ends it, if it is in progress: at `ticks`, or at the last thing that it covers if that is later.
 */
void pause_end(struct pause *pause, uint64_t ticks);

/* The tick at which a pause last ended, or 0. */
uint64_t pause_latest_end(void);
