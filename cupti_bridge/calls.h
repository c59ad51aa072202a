/* Calls of the driver and runtime APIs. */
#pragma once

#include "cupti_bridge/cupti_abi.h"
#include "recorder/collector.h"

void calls_take(uint32_t domain, uint32_t id, const struct api_callback *data);

/* From now on, the calling thread's calls are the bridge's own. */
void calls_ignore_thread(bool ignore);

/* Whether any thread is in a call that is being recorded. If its callback were switched off now,
 * the call would seem never to have returned. */
bool calls_are_running(void);
/* Records no call that begins from now on, and waits a little for the others to end. */
void calls_stop(void);
/* For each tick of the timer, while a tool waits for CUPTI. To unsubscribe during a call would harm
 * that tool, so it is done as a call ends, or else once a tick has passed without one. */
void calls_give_way(const char *tool);

extern const struct api_constant cuda_constants[];
extern const size_t cuda_constant_count;

/* For a program whose exit gives no chance to get CUPTI's last records. */
void calls_flush_after_waits(void);
