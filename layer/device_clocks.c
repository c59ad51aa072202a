#include "layer/device_clocks.h"

#include "base/map.h"
#include "recorder/recorder.h"

#include <inttypes.h>
#include <stdio.h>

/* A rate is measured over a millisecond or more, and over ten times as long as the two calls. */
enum { SHORTEST_MEASURE_NS = NS_PER_MS, GAP_FACTOR = 10 };
/* A wrong unit gives the same rate each time, unlike a clock that jumps or rests. */
enum { RATES_THAT_AGREE = 3 };
#define AGREEMENT 1.25
#define WRONG_RATE 2

struct clock_check {
  uint64_t device;
  bool is_judged;
  struct span enqueue; /* of the command that the next measure starts from */
  uint64_t queued;
  double rate;
  unsigned agreeing;
};

static struct map clocks;

struct clock_check *device_clock_of(uint64_t device) {
  struct clock_check *clock = map_get_or_add(&clocks, device, sizeof *clock);
  if (clock)
    clock->device = device;
  return clock;
}

static bool is_near(double a, double b, double factor) {
  return a < b * factor && b < a * factor;
}

static double in_ns(uint64_t ticks) {
  return (double)ticks * NS_PER_SECOND / (double)recorder_ticks_in(NS_PER_SECOND);
}

static void take_rate(struct clock_check *clock, double rate) {
  clock->agreeing = is_near(rate, clock->rate, AGREEMENT) ? clock->agreeing + 1 : 1;
  clock->rate = rate;
  clock->is_judged = is_near(rate, 1, WRONG_RATE) || clock->agreeing == RATES_THAT_AGREE;
  if (clock->agreeing == RATES_THAT_AGREE) {
    char device[24];
    snprintf(device, sizeof device, "%" PRIu64, clock->device);
    recorder_note(GTAP_NOTE_WRONG_CLOCK, device);
  }
}

/* Some drivers stamp the queued time with another clock, whose rate then says nothing. */
static bool are_in_order(const struct device_times *times) {
  return times->queued && times->queued <= times->start && times->start <= times->end &&
         times->end != GTAP_UNKNOWN;
}

/* A clock that stops while the device rests is slow between commands, but not during them. */
static bool is_too_long_for(double rate, const struct device_times *times, uint64_t observed) {
  return (double)(times->end - times->queued) > (in_ns(observed) * rate + 1) * WRONG_RATE;
}

void device_clock_check(struct clock_check *clock, struct span enqueue,
                        const struct device_times *times, uint64_t seen) {
  if (!clock || clock->is_judged || !are_in_order(times))
    return;
  if (clock->agreeing && is_too_long_for(clock->rate, times, seen - enqueue.start))
    clock->agreeing = 0;
  uint64_t calls = clock->enqueue.duration + enqueue.duration;
  bool is_far = clock->queued &&
                enqueue.start > clock->enqueue.start +
                                    MAX(GAP_FACTOR * calls, recorder_ticks_in(SHORTEST_MEASURE_NS));
  if (is_far)
    take_rate(clock, (double)(int64_t)(times->queued - clock->queued) /
                         in_ns(enqueue.start - clock->enqueue.start));
  /* A short call pins the time down better. */
  if (is_far || !clock->queued || enqueue.duration < clock->enqueue.duration / 2) {
    clock->enqueue = enqueue;
    clock->queued = times->queued;
  }
}
