#include "cli/launch/supervise.h"

#include "base/os/clocks.h"
#include "base/os/linux/wait_status.h"
#include "cli/launch/linux/descendants.h"
#include "cli/launch/linux/job_control.h"
#include "cli/launch/linux/signal_helper.h"
#include "cli/launch/side_process.h"
#include "recorder/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Dense at first, since a program that finds no GPU may live for milliseconds. */
enum {
  FIRST_SAMPLE_NS = NS_PER_MS,
  SEARCHING_SAMPLE_NS = 40 * NS_PER_MS,
  SETTLED_SAMPLE_NS = JOB_FOLLOW_INTERVAL_MS * NS_PER_MS,
  DYING_CHILDREN_MS = 500,
  STATUS_OF_TIMEOUT = 124,
};

/* What the launcher changed about signals, and the command must not inherit. */
struct signal_state {
  sigset_t awaited;
  sigset_t mask;
};

/* The actions that the launcher changes for itself, as it inherited them. */
static struct {
  int number;
  struct sigaction action;
} inherited[] = {{.number = SIGCHLD}, {.number = SIGPIPE}, {.number = SIGXFSZ}};

/* Only the first of several commands can still find them. */
static void remember_actions(void) {
  static bool is_done;
  for (size_t at = 0; !is_done && at < COUNT_OF(inherited); at++)
    sigaction(inherited[at].number, NULL, &inherited[at].action);
  is_done = true;
}

static void take_signals(struct signal_state *state) {
  sigfillset(&state->awaited);
  sigprocmask(SIG_BLOCK, &state->awaited, &state->mask);
  job_hold_stops(&state->awaited);
  remember_actions();
  signal(SIGCHLD, SIG_DFL);
}

/* From here on, the launcher's own output must not change its exit status. */
static void give_back_signals(const struct signal_state *state) {
  while (sigtimedwait(&state->awaited, NULL, &(struct timespec){0}) > 0)
    continue;
  job_drop_stops();
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  sigprocmask(SIG_SETMASK, &state->mask, NULL);
}

static void exec_with_shell(const char *path, char *const *arguments) {
  ARRAY(const char *) words = {0};
  APPEND(words, "sh");
  APPEND(words, path);
  while (*arguments++)
    APPEND(words, *arguments);
  execv("/bin/sh", (char *const *)words.items);
  free((void *)words.items);
}

static _Noreturn void become_command(const struct program *program, char *const *arguments,
                                     const struct signal_state *state, int channel) {
  /* SIGKILL cannot be passed on, and a program left behind would keep its GPU. */
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (read(channel, &(char){0}, 1) != 1)
    _exit(STATUS_OWN_FAILURE);
  for (size_t at = 0; at < COUNT_OF(inherited); at++)
    sigaction(inherited[at].number, &inherited[at].action, NULL);
  sigprocmask(SIG_SETMASK, &state->mask, NULL);
  execv(program->path, arguments);
  if (errno == ENOEXEC && program->needs_shell)
    exec_with_shell(program->path, arguments);
  int error = errno;
  _exit(write(channel, &error, sizeof error) > 0 ? STATUS_NOT_EXECUTABLE : STATUS_OWN_FAILURE);
}

/* Returns the error of the exec, or 0. */
static int release_command(pid_t command, int channel) {
  int error = 0;
  send(channel, "", 1, MSG_NOSIGNAL);
  /* Ctrl-Z may catch the command before its exec. */
  while (poll(&(struct pollfd){channel, POLLIN, 0}, 1, JOB_FOLLOW_INTERVAL_MS) == 0)
    job_stop_if_stopped(command);
  return TEMP_FAILURE_RETRY(read(channel, &error, sizeof error)) > 0 ? error : 0;
}

/* The helper is made after the command, so that it gets no signal that the command has missed, and
 * before the exec, so that it misses none that the command could handle. */
static bool start(const struct program *program, char *const *arguments,
                  const struct signal_state *state, struct signal_helper *helper,
                  struct supervision *result) {
  int channel[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
    return false;
  pid_t command = fork();
  if (!command) {
    close(channel[0]);
    become_command(program, arguments, state, channel[1]);
  }
  int fork_error = errno;
  close(channel[1]);
  if (command > 0) {
    *helper = signal_helper_start();
    result->command.pid = (uint32_t)command;
    result->exec_error = release_command(command, channel[0]);
  }
  close(channel[0]);
  errno = fork_error;
  return command > 0;
}

/* Reaps a child that has ended, other than a side process. Returns its pid, or 0. */
static pid_t reap_one(int *status) {
  siginfo_t child;
  do {
    child.si_pid = 0;
    waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT);
  } while (child.si_pid && side_process_reap((uint32_t)child.si_pid));
  return child.si_pid ? waitpid(child.si_pid, status, WNOHANG) : 0;
}

/* Returns whether the command has ended. */
static bool reap(struct supervision *result, struct signal_helper *helper) {
  bool ended = false;
  int status = 0;
  for (pid_t pid; (pid = reap_one(&status)) > 0;) {
    struct ended_process end = {(uint32_t)pid, ending_of(status), clock_ticks()};
    if (end.pid == result->command.pid) {
      result->command = end;
      ended = true;
    } else if (pid == helper->pid) {
      helper->pid = -1;
    } else if (end.ending.signal) {
      ended_processes_add(&result->descendants, end);
    }
  }
  return ended;
}

static void pass_on(const siginfo_t *signal, const struct signal_helper *helper,
                    struct supervision *result) {
  pid_t command = (pid_t)result->command.pid;
  bool reached_group = signal_helper_also_got(helper, signal->si_signo);
  result->interrupted_by_keyboard |= signal->si_signo == SIGINT && signal->si_code == SI_KERNEL;
  /* What the command sends to its parent is not meant for itself. */
  bool from_command = signal->si_code <= 0 && signal->si_pid == command;
  if (!from_command && (!reached_group || getpgid(command) != getpgrp()))
    kill(command, signal->si_signo);
}

/* Finding the descendants takes time for each of their threads. */
static bool can_afford_sample(uint64_t cpu_ns, uint64_t elapsed_ns) {
  enum { FREE_NS = 100 * NS_PER_MS, SHARE_DIVISOR = 100 };
  return cpu_ns < FREE_NS + elapsed_ns / SHARE_DIVISOR;
}

static void wait_for_command(const struct signal_state *state, struct signal_helper *helper,
                             struct observers *observers, struct supervision *result) {
  struct shell_job job = {.child = (pid_t)result->command.pid};
  uint64_t interval = FIRST_SAMPLE_NS;
  uint64_t began = os_steady_ns();
  uint64_t cpu_before = os_thread_cpu_ns();
  uint64_t next_sample = began + interval;
  for (;;) {
    uint64_t now = os_steady_ns();
    if (now >= next_sample) {
      if (can_afford_sample(os_thread_cpu_ns() - cpu_before, now - began))
        descendants_sample(observers, getpid(), helper->pid);
      followed_collect(&observers->followed, &result->descendants);
      stop_causes_check_limits(&observers->stop_causes);
      interval = observers->watch->collector_seen
                     ? SETTLED_SAMPLE_NS
                     : MIN(interval + interval / 2, SEARCHING_SAMPLE_NS);
      next_sample = now + interval;
    }
    siginfo_t signal;
    int number = sigtimedwait(&state->awaited, &signal,
                              &(struct timespec){.tv_nsec = (long)(next_sample - now)});
    if (number > 0)
      stop_causes_add_signal(&observers->stop_causes, &signal);
    if (number == SIGCHLD)
      stop_causes_check_cpu(&observers->stop_causes, job.child);
    if (number == SIGCHLD && reap(result, helper))
      break;
    if (number == SIGCONT)
      job_continue(&job);
    else if (number > 0 && number != SIGCHLD)
      pass_on(&signal, helper, result);
    job_follow(&job, helper);
  }
}

/* What stops a command often stops its children too, which must not count as still running. */
static void wait_for_dying_children(struct supervision *result, struct signal_helper *helper) {
  struct process_ending ending = result->command.ending;
  bool may_be_stopped =
      ending.signal || ending.status == STATUS_OF_TIMEOUT || ending.status > STATUS_SIGNAL_BASE;
  uint64_t limit = os_steady_ns() + (uint64_t)DYING_CHILDREN_MS * NS_PER_MS;
  siginfo_t child;
  while (may_be_stopped && os_steady_ns() < limit &&
         waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0) {
    poll(NULL, 0, 1);
    reap(result, helper);
  }
}

static void take_stock(const struct signal_state *state, struct signal_helper *helper,
                       struct observers *observers, struct supervision *result) {
  stop_causes_check_limits(&observers->stop_causes);
  signal_helper_stop(helper);
  side_processes_finish();
  wait_for_dying_children(result, helper);
  /* A job manager signals each process in turn, and may come to the launcher last. */
  for (siginfo_t signal; sigtimedwait(&state->awaited, &signal, &(struct timespec){0}) > 0;)
    stop_causes_add_signal(&observers->stop_causes, &signal);
  followed_collect(&observers->followed, &result->descendants);
  descendants_list_survivors(result);
  observers->watch->is_blind = !procfs_is_usable();
}

bool supervise(const struct program *program, char *const *arguments,
               const struct sampling_plan *plan, struct watch *watch, struct supervision *result) {
  struct signal_state state;
  take_signals(&state);
  /* Orphans then stay our descendants, to be watched and reaped. */
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  *result = (struct supervision){0};
  struct observers observers = {.watch = watch};
  stop_causes_begin(&observers.stop_causes);
  struct sampler *sampler = sampler_create(plan);
  struct signal_helper helper;
  bool started = start(program, arguments, &state, &helper, result);
  int error = errno;
  if (started) {
    sampler_start(sampler, (uint32_t)helper.pid);
    wait_for_command(&state, &helper, &observers, result);
  }
  sampler_finish(sampler);
  if (started)
    take_stock(&state, &helper, &observers, result);
  result->causes = stop_causes_end(&observers.stop_causes, result->command.ending);
  followed_free(&observers.followed);
  give_back_signals(&state);
  errno = error;
  return started;
}
