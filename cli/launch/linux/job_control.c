#include "cli/launch/linux/job_control.h"

#include "base/macros.h"

#include <sys/wait.h>
#include <unistd.h>

static const int stop_signals[] = {SIGTSTP, SIGTTIN, SIGTTOU};

static sigset_t stop_set(void) {
  sigset_t stops;
  sigemptyset(&stops);
  for (size_t at = 0; at < COUNT_OF(stop_signals); at++)
    sigaddset(&stops, stop_signals[at]);
  return stops;
}

static int pending_stop(void) {
  sigset_t pending;
  sigpending(&pending);
  for (size_t at = 0; at < COUNT_OF(stop_signals); at++)
    if (sigismember(&pending, stop_signals[at]))
      return stop_signals[at];
  return 0;
}

static bool is_stopped(pid_t child) {
  siginfo_t state = {0};
  return waitid(P_PID, (id_t)child, &state, WSTOPPED | WNOHANG | WNOWAIT) == 0 && state.si_pid;
}

/* A child that leads a group, as `timeout` does, would have been the whole job by itself. */
static void signal_job(pid_t child, int number) {
  kill(getpgid(child) == child ? -child : child, number);
}

void job_hold_stops(sigset_t *awaited) {
  sigset_t stops = stop_set();
  sigprocmask(SIG_BLOCK, &stops, NULL);
  for (size_t at = 0; at < COUNT_OF(stop_signals); at++)
    sigdelset(awaited, stop_signals[at]);
}

void job_drop_stops(void) {
  sigset_t stops = stop_set();
  while (sigtimedwait(&stops, NULL, &(struct timespec){0}) > 0)
    continue;
}

void job_stop_if_stopped(pid_t child) {
  if (!is_stopped(child))
    return;
  sigset_t stops = stop_set();
  sigprocmask(SIG_UNBLOCK, &stops, NULL);
  sigprocmask(SIG_BLOCK, &stops, NULL);
}

void job_follow(struct shell_job *job, const struct signal_helper *helper) {
  int number = pending_stop();
  if (!number)
    return;
  if (!job->stop_seen) {
    job->stop_seen = true;
    bool reached_group = signal_helper_also_got(helper, number);
    job->stop_passed_on = !reached_group || getpgid(job->child) != getpgrp();
    if (job->stop_passed_on)
      signal_job(job->child, number);
  }
  job_stop_if_stopped(job->child);
}

void job_continue(struct shell_job *job) {
  if (job->stop_passed_on || is_stopped(job->child))
    signal_job(job->child, SIGCONT);
  job->stop_seen = false;
  job->stop_passed_on = false;
}
