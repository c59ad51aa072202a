#include "analysis/timing/step_numbers.h"

#include "analysis/timing/timing.h"

static void note_range(void *numbers, const struct event *range) {
  ((struct step_numbers *)numbers)->has_ranges |= range->range.kind != GTAP_RANGE_MARK;
}

void step_numbers_find(struct step_numbers *numbers, struct profile *profile,
                       const struct query *query) {
  size_t count = profile->processes.entries.count;
  *numbers = (struct step_numbers){.store = {.profile = profile, .directory = query->scratch},
                                   .count = count,
                                   .lists = must(calloc(count + 1, sizeof *numbers->lists))};
  for (size_t at = 0; at < count; at++)
    numbers->lists[at].store = &numbers->store;
  struct query whole = QUERY_ALL;
  whole.step_range = query->step_range;
  whole.scratch = query->scratch;
  whole.progress = query->progress;
  struct walk walk = {.profile = profile, .query = &whole};
  struct timing timing;
  timing_begin(&timing, &walk);
  timing.step_lists = numbers->lists;
  walk_add(&walk, (struct pass){.state = numbers, .take[EVENT_RANGE] = note_range});
  walk_run(&walk);
  timing_end(&timing);
  if (timing.steps) {
    numbers->followed = must(calloc(count + 1, sizeof(void *)));
    for (size_t at = 0; at < count; at++)
      numbers->followed[at] = &numbers->lists[timing_step_leader(&timing, at)];
  }
  timing_free(&timing);
}

struct host_step step_after(struct step_numbers *numbers, const struct process *process,
                            int64_t time) {
  return numbers->followed ? step_list_find(numbers->followed[process->number], time)
                           : (struct host_step){0};
}

uint64_t step_number_at(struct step_numbers *numbers, const struct process *process, int64_t time) {
  struct host_step step = step_after(numbers, process, time);
  return step.number && step.span.start <= time ? step.number : GTAP_UNKNOWN;
}

void step_numbers_free(struct step_numbers *numbers) {
  for (size_t at = 0; at < numbers->count; at++)
    step_list_clear(&numbers->lists[at]);
  free(numbers->lists);
  free(numbers->followed);
  step_store_close(&numbers->store);
}
