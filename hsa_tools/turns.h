/* Counters belong to a whole GPU, so a counted kernel must have it to itself.
 *
 * A kernel asks for its turn only once it has reached the head of its queue, with all that it
 * depends on behind it. Turns in the order of submission would deadlock queues that wait for each
 * other. These packets stand in for a dispatch:
 *
 *   a barrier that tells the host | a barrier that waits for it | start | dispatch | read | stop */
#pragma once

#include "hsa_tools/meters.h"

enum { MOST_PACKETS_PER_TURN = 6 };

/* One for each queue of a GPU that counts. */
struct turnstile;
struct turn;

/* NULL if this GPU does not count. */
struct turnstile *turnstile_open(const struct agent *agent);
/* Once the queue is gone. */
void turnstile_close(struct turnstile *turnstile);

/* Kernels that are not counted take turns too, but may share them. NULL if memory runs out. */
struct turn *turn_create(struct turnstile *turnstile, bool counted);
size_t turn_packet_count(const struct turn *turn);
/* Puts it in line, and replaces its dispatch, which is the first of `packets`, with all that must
 * now be submitted. Returns their number. */
size_t turn_join(struct turn *turn, union packet packets[MOST_PACKETS_PER_TURN]);

bool turn_is_over(const struct turn *turn);
void turn_write_completed(const struct turn *turn, const struct command_record *record,
                          const struct device_times *times, uint64_t seen);
/* For the flight of a turn that has joined, and for one that will not. The latter may be NULL. */
void turn_release(struct turn *turn);
void turn_discard(struct turn *turn);

/* For the worker. Ends turns and starts the next ones, and returns whether any are left. */
bool turns_advance(void);
/* Returns once the turnstiles that were closed have given their signals back. */
void turns_await_closing(void);
void turns_stop(void);
