/* Signs of other tools that use CUPTI. With its older interface, only one can subscribe, and
 * whoever registers buffers last gets all records. CUPTI tells nobody of that. */
#pragma once

#include "cupti_bridge/subscription.h"

/* Whether the process has torch.profiler's library, which knows only the older interface. */
bool other_tools_need_older_interface(void);

/* These two fail unless they are the only subscriber. Proton is loaded only to be used. JAX's
 * profiler is always there, and calls cuInit just before it subscribes: ask during that call. */
bool other_tools_has_proton(void);
bool other_tools_is_jax_starting(void);

/* torch.profiler gives CUPTI a clock of its own as it starts. */
extern HIDDEN uint64_t other_tools_good_time;
bool other_tools_check_clock(uint64_t now);

/* Whether `now`, a reading of CUPTI's clock, is still in the system's nanoseconds. */
static inline bool other_tools_left_clock(uint64_t now) {
  return now - LOAD_RELAXED(other_tools_good_time) < NS_PER_SECOND || other_tools_check_clock(now);
}

/* Makes a record, and sees who gets it. False if CUPTI cannot tell. It calls the driver and
 * flushes, so it is not for a callback, nor for a thread that launches work. */
bool other_tools_have_buffers(void);

/* Ask before any kind is enabled. */
bool other_tools_came_first(void);
void other_tools_start(void);

/* Call it whenever the bridge has switched kinds. */
void other_tools_count_own_kinds(void);
/* Whether some are known to have been switched off since, as a tool does when it has finished. */
bool other_tools_stopped_kinds(void);
/* Whether the tool to which the bridge has yielded is known to want no more records. */
bool other_tools_have_finished(bool is_torch_profiler);
