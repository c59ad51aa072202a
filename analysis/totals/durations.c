#include "analysis/totals/durations.h"

#include <string.h>

/* Each doubling of the duration has 2^7 buckets. */
enum { PRECISION_BITS = 7, BUCKETS_PER_DOUBLING = 1 << PRECISION_BITS };

static uint32_t bucket_of(uint64_t ns) {
  if (ns < BUCKETS_PER_DOUBLING)
    return (uint32_t)ns;
  uint32_t dropped_bits = (uint32_t)(63 - __builtin_clzll(ns)) - PRECISION_BITS;
  return dropped_bits * BUCKETS_PER_DOUBLING + (uint32_t)(ns >> dropped_bits);
}

uint64_t bucket_middle(uint32_t bucket) {
  if (bucket < 2 * BUCKETS_PER_DOUBLING)
    return bucket;
  uint32_t dropped_bits = bucket / BUCKETS_PER_DOUBLING - 1;
  uint64_t kept_bits = BUCKETS_PER_DOUBLING + bucket % BUCKETS_PER_DOUBLING;
  return (kept_bits << dropped_bits) + (UINT64_C(1) << (dropped_bits - 1));
}

/* Where the bucket is, or would go. */
static size_t place_of(const struct durations *durations, uint32_t number) {
  size_t low = 0;
  for (size_t high = durations->buckets.count; low < high;) {
    size_t middle = (low + high) / 2;
    if (durations->buckets.items[middle].number < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void durations_fill_bucket(struct durations *durations, struct bucket bucket) {
  size_t at = place_of(durations, bucket.number);
  if (at == durations->buckets.count || durations->buckets.items[at].number != bucket.number) {
    APPEND(durations->buckets, (struct bucket){0});
    struct bucket *place = &durations->buckets.items[at];
    memmove(place + 1, place, (durations->buckets.count - 1 - at) * sizeof *place);
    *place = (struct bucket){.number = bucket.number};
  }
  durations->buckets.items[at].count += bucket.count;
  durations->number_to_place = at - bucket.number;
}

/* Where durations are common every bucket is in use, so the last search shows where to look. */
void durations_add(struct durations *durations, uint64_t ns) {
  durations_count(durations, ns);
  uint32_t number = bucket_of(ns);
  size_t guess = number + durations->number_to_place;
  if (guess < durations->buckets.count && durations->buckets.items[guess].number == number)
    durations->buckets.items[guess].count++;
  else
    durations_fill_bucket(durations, (struct bucket){number, 1});
}

void durations_absorb(struct durations *durations, const struct durations *other) {
  if (!other->count)
    return;
  durations->min = durations->count ? MIN(durations->min, other->min) : other->min;
  durations->max = MAX(durations->max, other->max);
  durations->count += MIN(other->count, UINT64_MAX - durations->count);
  durations->total += other->total;
  FOR_EACH (bucket, other->buckets)
    durations_fill_bucket(durations, *bucket);
}

uint64_t durations_percentile(const struct durations *durations, unsigned percent) {
  uint64_t rank = (durations->count * percent + 99) / 100;
  if (rank <= 1)
    return durations->min;
  uint64_t passed = 0;
  FOR_EACH (bucket, durations->buckets)
    if (rank < durations->count && (passed += bucket->count) >= rank)
      return MAX(durations->min, MIN(bucket_middle(bucket->number), durations->max));
  return durations->max;
}

void durations_free(struct durations *durations) {
  free(durations->buckets.items);
}
