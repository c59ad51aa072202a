/* The figures of a run that need no timing. A gate judges them. */
#pragma once

#include "analysis/analysis.h"

/* One that is not known is GTAP_UNKNOWN, and has its reason. */
struct run_counts {
  uint64_t launches;
  uint64_t bytes;
  uint64_t waits;
  const char *unsized_transfer; /* a kind that lacks its bytes */
  const char *why_no_waits;     /* a clause */
};

/* Of the events that the query selects. */
struct run_counts run_counts_of(const struct analysis *analysis);
