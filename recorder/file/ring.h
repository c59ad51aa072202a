/* For the flight recorder: full chunks in a queue, oldest first. A zeroed ring is empty. */
#pragma once

#include "recorder/record_counts.h"

#include <stdbool.h>
#include <stddef.h>

struct full_chunk {
  uint64_t offset;
  uint64_t latest;
  uint64_t full_at; /* so many chunks had been issued */
  uint32_t size;
  struct record_counts counts;
};

struct ring {
  struct ring_entry *oldest;
  struct ring_entry *newest;
};

/* Callers take turns. */
void ring_add(struct ring *ring, struct full_chunk chunk);
/* NULL if there is none. */
const struct full_chunk *ring_oldest(const struct ring *ring);
void ring_drop_oldest(struct ring *ring);
