/* Some runtimes report allocations and frees out of order, so their collectors cannot know what was
 * in use after each. The stream is in order, and can. */
#pragma once

#include "merge/stream/event.h"

/* A zeroed struct is ready. */
struct memory_levels {
  struct index pools;
  struct event corrected;
};

/* Takes each such event in turn. The result is valid until the next. */
const struct event *memory_levels_correct(struct memory_levels *levels, const struct event *event);
void memory_levels_free(struct memory_levels *levels);
