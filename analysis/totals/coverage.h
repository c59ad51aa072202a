/* The length of the union of intervals that arrive out of order. A zeroed struct is empty. */
#pragma once

#include "support/alloc.h"

#include <stdint.h>

struct interval {
  int64_t start;
  int64_t end;
};

struct coverage {
  uint64_t covered; /* complete once settled up to INT64_MAX */
  size_t kept;
  ARRAY(struct interval) open;
};

void coverage_add(struct coverage *coverage, struct interval interval);
/* No interval still to come starts before `time`, so those that end by then can be let go. */
void coverage_settle(struct coverage *coverage, int64_t time);
