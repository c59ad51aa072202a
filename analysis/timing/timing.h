/* The pass that follows each process through time: what its devices did, what was not recorded, and
 * what the host did meanwhile. */
#pragma once

#include "analysis/missing.h"
#include "analysis/timing/leftovers.h"
#include "analysis/timing/steps.h"
#include "merge/stream/walk.h"
#include "merge/timeline.h"

struct process_timing {
  struct interval life; /* from its first event to its last */
  struct missing missing;
  struct device_time device;
  struct cover communication; /* exposed or not, as is the next */
  struct cover transfers;
  struct cover waits;
  struct cover builds;
  struct cover calls; /* those in close succession count as one */
  struct stepper stepper;
  int64_t first_work;
  uint64_t work_count;
  bool has_waited;           /* since the last launch */
  uint64_t first_after_wait; /* that launch's number */

  /* Work that was not recorded may still run after the stretch in which it was launched. So the
   * device's state is unknown until a command that was launched after that stretch starts, with no
   * leftovers on any queue. */
  bool state_is_unknown;
  struct interval unrecorded;
  struct leftovers leftovers;
  struct cover work_or_unknown;
  uint64_t unknown_before_work_ns;
  uint64_t unknown_between_work_ns;

  /* Time with no work and no call. It is in doubt while a call in close succession may yet come. */
  int64_t active_until;
  uint64_t inactive_in_doubt_ns;
  uint64_t inactive_ns;
};

/* Means over the processes that gave a device work. The parts add up to `wall_ns`. */
struct time_split {
  uint64_t processes;
  uint64_t wall_ns;
  uint64_t parts[PART_COUNT];
  uint64_t between_runs_ns; /* no mean; it is in the wall time, as not recorded */
  uint64_t overlapped_communication_ns;
  uint64_t builds_ns;
  uint64_t host_waiting_ns; /* may be unknown, as may the next */
  uint64_t idle_without_calls_ns;
};

struct timing {
  struct profile *profile;
  const struct query *query;
  const char *step_range;
  struct process_timing **processes; /* by number; NULL for one without events */
  struct step_list *step_lists;      /* by number; may be set before the walk, to get every step */

  /* Once it has ended: */
  struct missing *missing; /* by process number */
  struct missing missing_in_any;
  struct time_split split;
  const struct steps *steps; /* of the process that computes most; or NULL */
  const struct process *steps_of;
};

void timing_begin(struct timing *timing, struct walk *walk);
/* After the walk. */
void timing_end(struct timing *timing);
void timing_free(struct timing *timing);

/* NULL if the process has no steps, or not those that the query names. */
const struct steps *timing_steps_of(const struct timing *timing,
                                    const struct process_timing *process);
/* The number of the process whose steps count for this one. One without steps of its own, such as a
 * data loader, follows those reported, of which there must be some. */
size_t timing_step_leader(const struct timing *timing, size_t process);
/* The recorded time from a process's first command to its last. */
uint64_t timing_active_ns(const struct process_timing *process);
/* Whether so much is missing between its commands that the share of busy time would mislead. */
bool timing_is_partial(const struct timing *timing, const struct process *process);
