/* For the flight recorder: the full event chunks, oldest first, that may be written over. */
#pragma once

#include "recorder/record_counts.h"

#include <stdbool.h>
#include <stddef.h>

struct full_chunk {
  uint64_t offset;
  uint64_t latest;
  uint32_t size;
  struct record_counts counts;
};

/* Callers take turns. */
void ring_add(struct full_chunk chunk);
/* NULL if there is none. */
const struct full_chunk *ring_oldest(void);
void ring_drop_oldest(void);
void ring_forget(void);
