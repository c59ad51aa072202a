/* What CUPTI is asked to do at each moment: it is switched off in a pause, and left to another tool
 * that needs it. Time without records is written as a pause. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>

enum tracing_state {
  TRACING_OVER, /* for good; or it has not begun */
  TRACING_ON,
  TRACING_OFF,     /* for a pause */
  TRACING_YIELDED, /* another tool gets the records, and calls are still recorded */
};

extern HIDDEN enum tracing_state tracing_state;

static inline bool tracing_has_records(void) {
  return LOAD_RELAXED(tracing_state) == TRACING_ON;
}

/* After subscribing. Returns CUPTI's status. */
int tracing_start(void);
/* For the timer. A tick is how late the end of a pause may be noticed, and every tenth flushes. */
enum { TRACING_TICK_NS = 10 * NS_PER_MS };
void tracing_tick(void);
/* At exit, after the last tick. */
void tracing_end(void);

/* For recorder/block_steps.h. */
bool tracing_collect_until(uint64_t until);

/* The rest may be called from any thread, and from a callback of an API function. */

void tracing_flush(void);
/* Has callbacks come even under --device-only. */
void tracing_need_calls(void);
/* Before a graph is instantiated, or gets a condition. */
void tracing_see_graph(bool is_conditional);

/* Another tool has taken the records. */
void tracing_yield(void);
/* Unsubscribes, so that this tool can subscribe. It may come in place of tracing_start. */
void tracing_give_up(const char *tool);
/* CUPTI has shut itself down. This one is for any callback. */
void tracing_fail(void);
