/* Gathers, while the command runs, what could stop it from outside: signals that come to the
 * launcher, a `timeout` among its processes, a limit on processor time, a reader that leaves, and
 * the kernel's killing for lack of memory. */
#pragma once

#include "base/map.h"
#include "base/os/linux/procfs.h"
#include "cli/launch/supervise.h"

#include <signal.h>

struct time_limit {
  pid_t pid;
  uint64_t limit_ns;
  uint64_t due_ns;  /* since boot */
  uint64_t gone_ns; /* when it was found to have ended; or 0 */
};

struct stop_causes {
  struct {
    uint64_t at_ns; /* 0 if it never came */
    char sender[sizeof((struct outside_causes){0}.sender)];
  } signals[NSIG];
  ARRAY(struct time_limit) time_limits;
  uint64_t memory_kills_before;
  struct map cpu_used;   /* by process, for those with a limit: nanoseconds at the last look */
  uint64_t cpu_limit_ns; /* the last that a process came to */
  uint64_t cpu_limit_seen_ns;
};

void stop_causes_begin(struct stop_causes *causes);
void stop_causes_add_signal(struct stop_causes *causes, const siginfo_t *signal);
/* For each descendant, when it is new or has changed. */
void stop_causes_add_process(struct stop_causes *causes, pid_t pid,
                             const struct process_stat *stat);
/* For each descendant at every sample, and for the command before it is reaped. */
void stop_causes_check_cpu(struct stop_causes *causes, pid_t pid);
/* Call it often, and when the command has ended. */
void stop_causes_check_limits(struct stop_causes *causes);
/* Those that bear on this ending. Frees `causes`. */
struct outside_causes stop_causes_end(struct stop_causes *causes, struct process_ending ending);
