/* Keeps the runtime from seeing more of a queue's packets than it can safely take.
 *
 * Packets that do not fit in the hardware's ring it puts aside, and retries on a thread that the
 * program can hold up; ROCm 5 and 7.2 then abort or reorder. 7.2 also overruns its heap with a long
 * batch that wraps round the ring. So the program has a write index of its own. The runtime's
 * follows it as far as there is room, and one lap at a time; the rest is a backlog, which stays
 * where the program wrote it. The program reads the hardware's read index, so it waits for room by
 * itself, just as it does alone. */
#pragma once

#include "hsa_tools/queues.h"

/* The slots that are surely free in the hardware's ring. */
uint64_t queue_room(struct intercepted_queue *queue);

/* Hands the runtime what now fits of the backlog. */
void queue_feed(struct intercepted_queue *queue);

static inline void queue_feed_backlog(struct intercepted_queue *queue) {
  if (UNLIKELY(LOAD_RELAXED(queue->reserved) > LOAD_RELAXED(queue->limit)))
    queue_feed(queue);
}

/* For the worker. Returns whether any packet still waits for room. */
bool queue_indices_feed_backlogs(void);

extern const struct hook queue_index_hooks[];
