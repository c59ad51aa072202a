/* What a profile's events say beyond their totals: where the time went, and in which steps. */
#pragma once

#include "analysis/findings/patterns.h"
#include "analysis/timing/timing.h"
#include "analysis/totals/totals.h"

struct process_analysis {
  struct flow flow;
  struct habits habits;
  struct stretch open_calls; /* calls in close succession count as one stretch */
  struct interval life;      /* from its first event to its last */
  const char *last_kernel;
  int64_t last_kernel_end;
};

/* Means over the processes that gave a device work. The first four parts add up to `wall_ns`. */
struct time_split {
  uint64_t processes;
  uint64_t wall_ns;
  uint64_t parts[STEP_PARTS];
  uint64_t overlapped_communication_ns;
  uint64_t builds_ns;
  uint64_t host_waiting_ns;
  uint64_t idle_without_calls_ns; /* unknown if calls were left out */
};

struct analysis {
  struct profile *profile;
  struct process_analysis **processes; /* by number; NULL for one without events */
  const char *classified;
  enum work its_work;

  struct time_split time;
  const struct steps *steps; /* of the process that computes most; or NULL */
  const struct process *steps_of;
};

/* Computes the totals and the analysis in one walk. */
void analysis_compute(struct analysis *analysis, struct totals *totals, struct profile *profile,
                      enum grouping grouping);
void analysis_free(struct analysis *analysis);

/* NCCL's and RCCL's kernels. */
bool is_communication(const char *kernel);
/* Whether all of a process's calls are in the profile. */
bool has_every_call(const struct process *process);
