/* A kernel's hardware counters, over the launches that were counted. A zeroed struct is empty. */
#pragma once

#include "merge/stream/event.h"

struct counter_total {
  const struct counter *counter;
  uint64_t launches;
  uint64_t ns; /* of those launches */
  double sum;
  double weighted; /* each value times its launch's duration */
};

struct counted {
  uint64_t launches;
  ARRAY(struct counter_total) totals;
};

void counted_add(struct counted *counted, const struct event *command);

/* For a launch: the mean, which for a percentage is weighted by time. */
double counter_mean(const struct counter_total *total);

/* What the counters add up to. NaN, or NULL, where they do not say. */
struct achieved {
  double bytes_per_second;
  double occupancy; /* these three from 0 to 1 */
  double memory_busy;
  double compute_busy;
  const char *bound; /* "memory", "compute" or "latency" */
};

struct achieved counted_achieved(const struct counted *counted);
