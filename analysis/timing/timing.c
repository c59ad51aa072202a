#include "analysis/timing/timing.h"

#include <string.h>

void flow_add(struct flow *flow, enum stream stream, struct stretch stretch) {
  APPEND(flow->pending[stream], stretch);
}

static void keep_if_long(struct flow *flow, struct gap gap) {
  for (size_t at = 0; at < GAPS_KEPT; at++) {
    if (gap.ns > flow->longest_gaps[at].ns) {
      struct gap displaced = flow->longest_gaps[at];
      flow->longest_gaps[at] = gap;
      gap = displaced;
    }
  }
}

/* The last calls may reach past the gap's end, so they are counted once that is known. */
static void count_calls_in_gap(struct flow *flow, int64_t until) {
  const struct stretch *calls = &flow->last_calls;
  struct gap *gap = &flow->open_gap;
  int64_t inside = MIN(calls->end, until) - MAX(calls->start, gap->start);
  if (!calls->name || inside <= 0)
    return;
  gap->in_calls_ns += (uint64_t)inside;
  if ((uint64_t)MIN(calls->mark, inside) > gap->call_ns) {
    gap->call = calls->name;
    gap->call_ns = (uint64_t)MIN(calls->mark, inside);
  }
}

static void close_gap(struct flow *flow, const struct stretch *work) {
  struct gap *gap = &flow->open_gap;
  gap->ns = (uint64_t)(work->start - gap->start);
  if (gap->ns < LONG_GAP_NS) {
    flow->short_gap_ns += gap->ns;
    return;
  }
  count_calls_in_gap(flow, work->start);
  gap->after = work->name;
  flow->long_gaps++;
  flow->long_gap_ns += gap->ns;
  keep_if_long(flow, *gap);
}

static void take_work(struct flow *flow, const struct stretch *work) {
  const struct cover *busy = any_work(&flow->device);
  if (!busy->begun)
    flow->first_work = work->start;
  else if (work->start > busy->until)
    close_gap(flow, work);
  if (!busy->begun || work->end >= busy->until)
    flow->open_gap = (struct gap){.start = work->end, .before = work->name};
  if (work->work == WORK_TRANSFER) {
    cover_add(&flow->transfers, work);
    flow->transfers_since_kernel += flow->device.up_to[WORK_COMPUTE].begun;
  } else {
    flow->transfers_between_kernels += flow->transfers_since_kernel;
    flow->transfers_since_kernel = 0;
  }
  if (work->work == WORK_COMMUNICATION)
    cover_add(&flow->communication, work);
  device_time_add(&flow->device, work);
  cover_add(&flow->work_or_calls, work);
  stepper_take_work(&flow->stepper, work);
}

static void take_calls(struct flow *flow, struct stretch calls) {
  cover_add(&flow->work_or_calls, &calls);
  if (flow->last_calls.name && calls.end <= flow->last_calls.end)
    return;
  count_calls_in_gap(flow, calls.start);
  flow->last_calls = calls;
}

/* A blocking transfer has no name here: the program needs its result. */
static void take_wait(struct flow *flow, const struct stretch *wait) {
  cover_add(&flow->waits, wait);
  if (flow->launches_since_wait == 1 && wait->name) {
    flow->lone_launches++;
    flow->lone_kernel = flow->last_launched;
    flow->lone_wait = wait->name;
  }
  flow->launches_since_wait = 0;
}

static void take(struct flow *flow, enum stream stream, const struct stretch *stretch) {
  switch (stream) {
  case STREAM_WORK:
    take_work(flow, stretch);
    break;
  case STREAM_CALLS:
    take_calls(flow, *stretch);
    break;
  case STREAM_WAITS:
    take_wait(flow, stretch);
    break;
  case STREAM_BUILDS:
    cover_add(&flow->builds, stretch);
    break;
  case STREAM_STEPS:
    stepper_take_range(&flow->stepper, stretch);
    break;
  default:
    flow->launches++;
    flow->launches_since_wait++;
    flow->last_launched = stretch->name;
  }
}

static int compare_starts(const void *left, const void *right) {
  return COMPARE(((const struct stretch *)left)->start, ((const struct stretch *)right)->start);
}

static void put_in_order(struct stretches *stretches) {
  for (size_t at = 1; at < stretches->count; at++) {
    if (stretches->items[at - 1].start > stretches->items[at].start) {
      SORT(*stretches, compare_starts);
      return;
    }
  }
}

static void drop_first(struct stretches *stretches, size_t count) {
  stretches->count -= count;
  if (!stretches->count) {
    free(stretches->items);
    *stretches = (struct stretches){0};
  } else if (count) {
    memmove(stretches->items, stretches->items + count,
            stretches->count * sizeof *stretches->items);
  }
}

void flow_settle(struct flow *flow, int64_t time) {
  size_t taken[STREAM_COUNT] = {0};
  int64_t next[STREAM_COUNT];
  for (enum stream stream = 0; stream < STREAM_COUNT; stream++) {
    put_in_order(&flow->pending[stream]);
    next[stream] = flow->pending[stream].count ? flow->pending[stream].items[0].start : INT64_MAX;
  }
  for (;;) {
    enum stream first = 0;
    for (enum stream stream = 1; stream < STREAM_COUNT; stream++)
      first = next[stream] < next[first] ? stream : first;
    if (next[first] >= time)
      break;
    const struct stretches *stretches = &flow->pending[first];
    take(flow, first, &stretches->items[taken[first]++]);
    next[first] =
        taken[first] < stretches->count ? stretches->items[taken[first]].start : INT64_MAX;
  }
  for (enum stream stream = 0; stream < STREAM_COUNT; stream++)
    drop_first(&flow->pending[stream], taken[stream]);
  if (time == INT64_MAX)
    stepper_finish(&flow->stepper);
}
