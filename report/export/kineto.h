/* One rank's trace as PyTorch's profiler, Kineto, would write it, for Holistic Trace Analysis
 * (HTA).
 */
#pragma once

#include "report/export/export.h"

/* What a trace came to hold, and what HTA cannot know of it. */
struct kineto_account {
  uint64_t events;
  uint64_t steps;
  uint64_t commands;
  uint64_t untimed_commands;
  uint64_t holes;           /* stretches that were not recorded */
  size_t working_processes; /* those with commands */
};

/* Writes all processes that the query shows as this rank. `ranks` may be unknown. */
struct kineto_account write_kineto(const struct export_job *job, uint64_t rank, uint64_t ranks);
