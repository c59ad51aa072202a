/* Submits packets in batches, as HIP does for graphs. */
#pragma once

#include "tests/hsa/newer/newer.h"
#include "tests/hsa/programs/rig.h"

/* As gpu_open, for scenarios whose failure is a deadlock: SIGALRM ends them after $PATIENCE
 * seconds. */
struct gpu gpu_open_with_deadline(uint32_t slots);

/* Waits until so many slots are free, and returns the index of the first. */
uint64_t reserve(hsa_queue_t *queue, uint32_t count);
/* Makes the packets valid all at once, and rings the doorbell once. */
void publish(hsa_queue_t *queue, uint64_t index, const union any_packet *packets, uint32_t count);

/* One batch of kernels. The grid of each is its index in the queue plus 1, so that the order in
 * which they ran can be told. Each counts `done` down. */
void dispatch_batch(hsa_queue_t *queue, struct kernel kernel, uint32_t count, hsa_signal_t done);
/* Waits for all that is in the queue. */
void drain(const struct gpu *gpu, hsa_queue_t *queue);

void *gpu_allocate(const struct gpu *gpu, hsa_amd_memory_pool_t pool, size_t bytes);
