/* Which step each moment of a process is in, as `--steps` numbers them. Steps are known only in
 * hindsight, so they are found in a walk of their own. */
#pragma once

#include "analysis/timing/step_list.h"
#include "merge/query.h"

/* A zeroed one knows no step. */
struct step_numbers {
  struct step_store store;
  size_t count;
  struct step_list *lists;     /* by process number, as is the next */
  struct step_list **followed; /* NULL if the profile has no steps */
  bool has_ranges;             /* of any name */
};

/* Walks the whole profile, whatever the query's filters. `numbers` must then stay in place. */
void step_numbers_find(struct step_numbers *numbers, struct profile *profile,
                       const struct query *query);
/* The first of the process's steps that ends after that time. */
struct host_step step_after(struct step_numbers *numbers, const struct process *process,
                            int64_t time);
/* GTAP_UNKNOWN outside steps. */
uint64_t step_number_at(struct step_numbers *numbers, const struct process *process, int64_t time);
void step_numbers_free(struct step_numbers *numbers);
