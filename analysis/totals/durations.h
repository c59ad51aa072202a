/* Statistics over durations. Percentiles come from fixed integer buckets, so they do not depend on
 * the order of the durations, and are within 0.4% of the exact ones. A zeroed struct is empty. */
#pragma once

#include "support/alloc.h"

#include <stdint.h>

enum { BUCKET_LIMIT = 58 << 7 };

struct bucket {
  uint32_t number;
  uint64_t count;
};

struct durations {
  uint64_t count;
  uint64_t total;
  uint64_t min;
  uint64_t max;
  ARRAY(struct bucket) buckets; /* only those in use, in order */
  size_t number_to_place;       /* what the last search added to a number; it may wrap round */
};

/* The duration that stands for a bucket. */
uint64_t bucket_middle(uint32_t bucket);

void durations_add(struct durations *durations, uint64_t ns);
/* The same, where no percentile will be asked for. */
static inline void durations_count(struct durations *durations, uint64_t ns) {
  durations->min = durations->count ? MIN(durations->min, ns) : ns;
  durations->max = MAX(durations->max, ns);
  durations->count++;
  durations->total += ns;
}
/* Adds what another has counted. */
void durations_absorb(struct durations *durations, const struct durations *other);
/* For durations that have been counted already. */
void durations_fill_bucket(struct durations *durations, struct bucket bucket);
/* The least duration that `percent` of them do not exceed. */
uint64_t durations_percentile(const struct durations *durations, unsigned percent);
void durations_free(struct durations *durations);
