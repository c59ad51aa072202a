/* Commands in flight. The layer holds each one's event, and records its times once it is over.
 *
 * Whenever the program is about to learn that a command finished, that command and all that it can
 * have depended on are recorded first. Nothing here waits unless the program does. */
#pragma once

#include "layer/pending.h"

/* A blocking write may return as soon as the driver has copied the data. */
static inline bool is_over_on_return(uint64_t kind, bool blocking) {
  return blocking && (kind == GTAP_KIND_DEVICE_TO_HOST || kind == GTAP_KIND_MAP);
}

bool commands_any_unrecorded(void);
/* The same, or there have been commands that the layer did not follow. */
bool commands_may_be_running(void);

/* Records the submission, and takes over one reference to the event. Returns the command's id, or
 * 0 if it cannot be kept. */
uint64_t commands_track(const struct enqueued *enqueued, const struct command_record *record);
/* For a command that is not tracked: the program may yet wait for it. */
void commands_skip(void);

/* `wait` is the call that proves them over, or NULL. Its end bounds theirs on the timeline. */
void commands_saw_events_finish(const cl_event *events, size_t count, const struct call *wait);
void commands_saw_queue_finish(cl_command_queue handle, const struct call *wait);
void commands_saw_blocking_call_return(uint64_t id);
/* From a callback, which some drivers run before the event's own status says so. */
void commands_saw_callback(cl_event event, cl_int status);
/* Inside clFinish: waits for a long queue in stages, so that most of it is recorded while the
 * device is still busy, and not afterwards, when the device would stand idle for it. */
void commands_collect_during_finish(cl_command_queue handle);
/* Records and releases what has finished. With many commands in flight, it may miss some that the
 * program has not waited for. */
void commands_collect_finished(void);
/* The same, but it misses none at the head of this queue. */
void commands_collect_from_queue(cl_command_queue handle);

/* While a thread is in a callback for an earlier stage, the driver may hold that event's lock. */
void commands_suspend_on_thread(bool suspend);

/* Keeps the layer's reference to `event` from being released. NULL if it holds none. */
struct pending *commands_pin(cl_event event);
void commands_unpin(struct pending *pending);

/* For recorder/block_steps.h. */
bool commands_collect_until(uint64_t until);
void commands_wait_for_all(void);

/* The loader is going away: collect what can be, then call it no more. */
void commands_stop(void);
