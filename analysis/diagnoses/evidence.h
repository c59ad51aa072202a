/* What a profile shows of a process's last moments and of its failures, as lines of evidence. */
#pragma once

#include "analysis/totals/totals.h"

enum { MOST_PROCESSES_SHOWN = 4 };

static inline const struct process_totals *left_by(const struct totals *totals,
                                                   const struct process *process) {
  return &totals->processes[process->number];
}

/* Whether a thread was inside a call that hands the device work. */
bool was_enqueueing(const struct process_totals *left);
/* Whether one was inside any call but a retain or a release. */
bool was_in_a_call_of_note(const struct process_totals *left);

/* The calls that its threads were inside, and the commands in flight. */
void add_unfinished_work(struct diagnosis *diagnosis, const struct process_totals *left);
/* Those, with the ranges that it was in and its last calls. */
void add_last_moments(struct diagnosis *diagnosis, const struct totals *totals,
                      const struct process *process);

/* Whether the process went on to run a kernel after something had failed for the last time. */
bool was_got_over(const struct totals *totals, struct moment last_failure);
/* The first failing calls that the program did not get over. `run` may be NULL for all. */
void add_failures(struct diagnosis *diagnosis, const struct totals *totals, const char *run);
