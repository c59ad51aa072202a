#include "analysis/totals/counted.h"

#include <math.h>

/* Below this share of both peaks, a kernel mostly waits, or has too little work. */
#define SATURATED 0.5

static struct counter_total *total_of(struct counted *counted, const struct counter *counter) {
  FOR_EACH (total, counted->totals)
    if (total->counter == counter)
      return total;
  APPEND(counted->totals, (struct counter_total){.counter = counter});
  return &counted->totals.items[counted->totals.count - 1];
}

void counted_add(struct counted *counted, const struct event *command) {
  counted->launches++;
  for (size_t at = 0; at < command->command->reading_count; at++) {
    const struct counter_reading *reading = &command_readings(command->command)[at];
    struct counter_total *total = total_of(counted, reading->counter);
    total->launches++;
    total->ns += event_ns(command);
    total->sum += reading->value;
    total->weighted += reading->value * (double)event_ns(command);
  }
}

double counter_mean(const struct counter_total *total) {
  bool is_share = total->counter->unit && strcmp(total->counter->unit, "%") == 0;
  return is_share && total->ns ? total->weighted / (double)total->ns
                               : total->sum / (double)total->launches;
}

struct achieved counted_achieved(const struct counted *counted) {
  double rates[2] = {NAN, NAN};
  struct achieved achieved = {NAN, NAN, NAN, NAN, NULL};
  FOR_EACH (total, counted->totals) {
    uint64_t meaning = total->counter->meaning;
    double share = counter_mean(total) / 100;
    if ((meaning == GTAP_MEANS_READ || meaning == GTAP_MEANS_WRITTEN) && total->ns)
      rates[meaning == GTAP_MEANS_WRITTEN] =
          total->sum * (double)total->counter->bytes_each * NS_PER_SECOND / (double)total->ns;
    else if (meaning == GTAP_MEANS_OCCUPANCY)
      achieved.occupancy = share;
    else if (meaning == GTAP_MEANS_MEMORY_BUSY)
      achieved.memory_busy = fmax(achieved.memory_busy, share);
    else if (meaning == GTAP_MEANS_COMPUTE_BUSY)
      achieved.compute_busy = fmax(achieved.compute_busy, share);
  }
  achieved.bytes_per_second = rates[0] + rates[1];
  if (isnan(achieved.memory_busy) || isnan(achieved.compute_busy))
    return achieved;
  if (fmax(achieved.memory_busy, achieved.compute_busy) < SATURATED)
    achieved.bound = "latency";
  else
    achieved.bound = achieved.memory_busy > achieved.compute_busy ? "memory" : "compute";
  return achieved;
}
