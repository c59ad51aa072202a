/* A *leftover* is work that a pause left out, and that may still be on its queue when recording
 * goes on. Nothing times it. So that the reader does not take that time for idle, these records say
 * which queues may hold such work, and until when. Nothing is written before the next recorded
 * command. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>

extern HIDDEN unsigned leftover_queue_count;

/* While this is false, only leftovers_add and leftovers_see_times have anything to do. */
static inline bool leftovers_exist(void) {
  return UNLIKELY(LOAD_RELAXED(leftover_queue_count));
}

/* For work that is left out. `handle` is an event or signal whose end shows that the queue is
 * empty, or 0. */
void leftovers_add(uint64_t queue, uint64_t handle);
/* The same for a marker or barrier, which matters only behind such work. */
void leftovers_add_marker(uint64_t queue, uint64_t handle);

/* For a command that is recorded. `in_order` says that it waits for those before it on its queue.
 */
void leftovers_see_command(uint64_t queue, bool in_order, uint64_t enqueued);

bool leftovers_end_with(uint64_t handle);
void leftovers_see_handle_finish(uint64_t handle);
void leftovers_see_queue_finish(uint64_t queue);

/* For commands that were submitted with no queue, and will never be seen to end. */
void leftovers_end_unknown_queue(void);

/* In place of all those, for a collector that learns when the work ended. Both are ticks. */
void leftovers_see_times(uint64_t enqueued, uint64_t end);

/* Has the reader take the time until the next command for not recorded. */
void leftovers_add_own_work(void);
