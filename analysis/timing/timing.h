/* Follows one process in the order of time: what its devices did, and what the host did meanwhile.
 * A zeroed struct is ready. */
#pragma once

#include "analysis/timing/steps.h"

enum stream {
  STREAM_WORK,
  STREAM_CALLS,
  STREAM_WAITS,
  STREAM_BUILDS,
  STREAM_LAUNCHES,
  STREAM_STEPS,
  STREAM_COUNT
};

/* Idleness from this length on is not the usual cost of launching. */
enum { LONG_GAP_NS = 10 * NS_PER_MS, GAPS_KEPT = 3 };

struct gap {
  int64_t start;
  uint64_t ns;
  uint64_t in_calls_ns;
  const char *before; /* the work on either side */
  const char *after;
  const char *call; /* the longest in it; or NULL */
  uint64_t call_ns;
};

struct flow {
  struct stretches {
    struct stretch *items;
    size_t count;
    size_t capacity;
  } pending[STREAM_COUNT];

  struct device_time device;
  struct cover communication; /* exposed or not, as is the next */
  struct cover transfers;
  struct cover waits;
  struct cover builds;
  struct cover work_or_calls;
  int64_t first_work;

  struct gap open_gap;
  struct stretch last_calls;
  struct gap longest_gaps[GAPS_KEPT];
  uint64_t long_gaps;
  uint64_t long_gap_ns;
  uint64_t short_gap_ns;

  uint64_t launches;
  uint64_t launches_since_wait;
  uint64_t lone_launches; /* the only one between two waits */
  const char *lone_kernel;
  const char *lone_wait;
  const char *last_launched;
  uint64_t transfers_since_kernel;
  uint64_t transfers_between_kernels;

  struct stepper stepper;
};

void flow_add(struct flow *flow, enum stream stream, struct stretch stretch);
/* Nothing still to come starts before `time`. INT64_MAX ends the flow. */
void flow_settle(struct flow *flow, int64_t time);
