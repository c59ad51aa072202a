#include "base/os/spawn.h"

#include "base/os/clocks.h"
#include "base/os/environment.h"
#include "base/os/linux/procfs.h"
#include "base/os/linux/wait_status.h"
#include "base/os/names.h"
#include "base/os/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { POLL_MS = 5 };

struct helper_process {
  const struct helper_program *program;
  pid_t pid;
  int output; /* -1 once it is closed */
  size_t bytes_read;
  int wait_status;
};

/* A new array of the same strings. */
static const char **variables_with(const char *variable) {
  char *const *own = os_variables();
  size_t count = 0;
  while (own[count])
    count++;
  const char **all = calloc(count + 2, sizeof *all);
  if (all) {
    memcpy((void *)all, own, count * sizeof *all);
    all[count] = variable;
  }
  return all;
}

static int start(const struct helper_program *program, int output, pid_t *pid) {
  const char **variables = variables_with(program->variable);
  if (!variables)
    return ENOMEM;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, OS_NULL_DEVICE, O_RDWR, 0);
  posix_spawn_file_actions_adddup2(&actions, program->with_errors ? STDOUT_FILENO : STDIN_FILENO,
                                   STDERR_FILENO);
  /* That name still works once an upgrade has replaced the file, but it needs /proc. */
  const char *path = program->path ? program->path : OWN_EXECUTABLE;
  char *own = !program->path && access(path, F_OK) != 0 ? os_executable_path() : NULL;
  int error = posix_spawn(pid, own ? own : path, &actions, NULL, (char *const *)program->arguments,
                          (char *const *)variables);
  free(own);
  posix_spawn_file_actions_destroy(&actions);
  free((void *)variables);
  return error;
}

static void close_output(struct helper_process *helper) {
  if (helper->output >= 0)
    close(helper->output);
  helper->output = -1;
}

/* Returns whether any came in time. */
static bool read_output(struct helper_process *helper, int timeout_ms) {
  char bytes[1 << 14];
  if (poll(&(struct pollfd){helper->output, POLLIN, 0}, 1, timeout_ms) <= 0)
    return false;
  ssize_t got = read(helper->output, bytes, sizeof bytes);
  if (got > 0) {
    helper->program->take_output(bytes, (size_t)got, helper->program->context);
    helper->bytes_read += (size_t)got;
  }
  if (got <= 0 || helper->bytes_read >= helper->program->most_output)
    close_output(helper);
  return got > 0;
}

/* Waits for the process, not for the pipe: a driver's own children may keep that open. */
static bool wait_for(struct helper_process *helper, uint64_t limit_ns) {
  uint64_t began = os_steady_ns();
  while (waitpid(helper->pid, &helper->wait_status, WNOHANG) == 0) {
    if (limit_ns && os_steady_ns() - began > limit_ns)
      return false;
    read_output(helper, helper->output < 0 ? 1 : POLL_MS);
  }
  while (read_output(helper, 0))
    continue;
  return true;
}

int os_run_helper(const struct helper_program *program, struct process_ending *ending) {
  int ends[2];
  *ending = (struct process_ending){0};
  signal(SIGCHLD, SIG_DFL); /* while it is ignored, children leave no status */
  if (pipe2(ends, O_CLOEXEC) != 0)
    return errno;
  struct helper_process helper = {.program = program, .output = ends[0]};
  int error = start(program, ends[1], &helper.pid);
  close(ends[1]);
  if (!error && !wait_for(&helper, program->limit_ns)) {
    error = ETIMEDOUT;
    kill(helper.pid, SIGKILL);
    wait_for(&helper, NS_PER_SECOND); /* one that is stuck in a driver may not die even now */
  }
  close_output(&helper);
  *ending = ending_of(helper.wait_status);
  return error;
}

int os_open_for_helper(char path[PATH_MAX]) {
  int file = memfd_create("input", 0); /* inherited, under the same number */
  snprintf(path, PATH_MAX, "/proc/self/fd/%d", file);
  return file;
}

FILE *os_become_helper(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  FILE *out = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return out;
}
