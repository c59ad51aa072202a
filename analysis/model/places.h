/* Says where the host's time between GPU calls went.
 *
 * Most stretches are far shorter than the time between two samples. So the samples of all stretches
 * of one kind are pooled, and each stretch is divided as its kind is. */
#pragma once

#include "analysis/model/graph.h"

struct sampled_time {
  struct host_place place;
  uint64_t ns;
};

/* `known` remembers the stacks that were looked into; free it with its values. The state is 0. */
struct host_place place_of_stack(struct profile *profile, struct map *known,
                                 const struct stack *stack);

struct host_place place_of_sample(struct profile *profile, struct map *known,
                                  const struct event *sample);

/* `times` is an index of struct sampled_time. */
void add_sampled_time(struct index *times, struct host_place place, uint64_t ns);

/* Fills in the graph's shares, and the lines of calls that have no stack. */
void divide_stretches(struct wait_graph *graph);
