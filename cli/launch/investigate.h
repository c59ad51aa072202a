/* Explains what only the launcher can: why a process that ran left no result file. */
#pragma once

#include "cli/launch/evidence.h"
#include "cli/launch/strays.h"
#include "cli/launch/supervise.h"
#include "cli/variables.h"

struct finished_run {
  const struct strings *command;
  const struct recording_environment *environment;
  const struct supervision *supervision;
  struct watch *watch;
  const struct inner_runs *inner_runs;
};

/* Of `investigation`, the caller fills in all but `is_taken`, the sightings, the supervision and
 * `recorded_nothing`. */
void investigate(struct investigation investigation, const struct finished_run *run);

/* The same for a block of recorder/blocks.h, whose processes are still there. */
void investigate_block(struct investigation investigation, const struct watch *watch,
                       const struct recording_environment *environment);
