/* Makes a launcher stop after its child has, and only then.
 *
 * A shell takes the terminal back as soon as the launcher stops, while the child may still be
 * reading it, restoring its modes, or ignoring the request. So a stop signal is left pending until
 * the child has stopped. It is never dequeued, which lets the kernel cancel it on SIGCONT. */
#pragma once

#include "cli/launch/linux/signal_helper.h"

#include <signal.h>

/* The longest that a launcher should go without calling job_follow. */
enum { JOB_FOLLOW_INTERVAL_MS = 100 };

struct shell_job {
  pid_t child;
  bool stop_seen;
  bool stop_passed_on;
};

/* Blocks the stop signals, and takes them out of those that the launcher will wait for. */
void job_hold_stops(sigset_t *awaited);
/* Discards a stop that the child did not live to obey. */
void job_drop_stops(void);

void job_stop_if_stopped(pid_t child);
/* Passes a new stop on as well, unless `helper` shows that the child has it. */
void job_follow(struct shell_job *job, const struct signal_helper *helper);
/* For when the launcher has got SIGCONT. */
void job_continue(struct shell_job *job);
