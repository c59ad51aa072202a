/* Tells apart jobs that had the same id: a rank that starts again after it has ended begins a new
 * run. The second such run is called ID+2, and so on. */
#pragma once

#include "merge/read/scan.h"

/* Renames the runs of the profile's sources. It needs their headers and chunks, and no record. */
void restarts_split_runs(struct profile *profile);

/* Counted from 1. The name is interned. */
const char *restarts_run_name(struct profile *profile, const char *id, size_t number);

static inline bool is_same_boot(const struct gtap_header *a, const struct gtap_header *b) {
  static const uint8_t unknown[sizeof a->boot_id];
  return memcmp(a->boot_id, b->boot_id, sizeof unknown) == 0 &&
         memcmp(a->boot_id, unknown, sizeof unknown) != 0;
}

/* When a file began. The monotonic clock, which a time namespace can shift, is all that 1.0 has. */
static inline uint64_t since_boot_ns(const struct gtap_header *header) {
  return header->base_boot_ns ? header->base_boot_ns : header->base_ns;
}
