/* Counters belong to a whole GPU, so a counted kernel must have it to itself.
 *
 * A kernel asks to be started only once it has reached the head of its queue, with all that it
 * depends on behind it. Starting them in the order of submission would deadlock queues that wait
 * for each other. These packets stand in for a dispatch:
 *
 *   a barrier that tells the host | a barrier that waits for it | start | dispatch | read | stop */
#pragma once

#include "hsa_tools/gpu_counters.h"

enum { MOST_PACKETS_PER_KERNEL = 6 };

/* One for each queue of a GPU that counts. */
struct serial_queue;
struct serial_kernel;

/* NULL if this GPU does not count. */
struct serial_queue *serial_queue_open(const struct agent *agent);
/* Once the queue is gone. */
void serial_queue_close(struct serial_queue *queue);

/* Kernels that are not counted wait too, but may run together. NULL if memory runs out. */
struct serial_kernel *serial_kernel_create(struct serial_queue *queue, bool counted);
size_t serial_kernel_packet_count(const struct serial_kernel *kernel);
/* Adds it to its queue, and replaces its dispatch, which is the first of `packets`, with all that
 * must now be submitted. Returns their number. */
size_t serial_kernel_submit(struct serial_kernel *kernel,
                            union packet packets[MOST_PACKETS_PER_KERNEL]);

bool serial_kernel_is_over(const struct serial_kernel *kernel);
void serial_kernel_write_completed(const struct serial_kernel *kernel,
                                   const struct command_record *record,
                                   const struct device_times *times, uint64_t seen);
/* For a kernel that was submitted, once the tracker is done with it; and for one that will not be.
 * The latter may be NULL. */
void serial_kernel_release(struct serial_kernel *kernel);
void serial_kernel_discard(struct serial_kernel *kernel);

/* For the worker. Ends kernels and starts the next ones, and returns whether any are left. */
bool serializer_advance(void);
/* Returns once the queues that were closed have given their signals back. */
void serializer_await_closing(void);
void serializer_stop(void);
