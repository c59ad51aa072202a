/* A forked child answers one question after another, since a fork for each would be too slow. */
#include "base/os/sandbox.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static bool send_text(int channel, const char *text) {
  return TEMP_FAILURE_RETRY(send(channel, text, strlen(text) + 1, MSG_NOSIGNAL)) > 0;
}

static bool receive_text(int channel, char text[SANDBOX_TEXT_SIZE]) {
  ssize_t size = TEMP_FAILURE_RETRY(recv(channel, text, SANDBOX_TEXT_SIZE, 0));
  return size > 0 && text[size - 1] == '\0';
}

/* A fault whose signal is blocked kills at once, so none of the parent's handlers ever runs. */
static void die_quietly_of_faults_and_the_timer(void) {
  sigset_t blocked;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGPROF);
  signal(SIGPROF, SIG_DFL);
  sigprocmask(SIG_SETMASK, &blocked, NULL);
  prctl(PR_SET_DUMPABLE, 0);
  close(STDERR_FILENO);
}

/* Ends when the parent's end of the channel closes, so it does not outlive a killed parent. */
static _Noreturn void serve(const struct os_sandbox *sandbox, int channel) {
  static char question[SANDBOX_TEXT_SIZE];
  static char answer[SANDBOX_TEXT_SIZE];
  struct itimerval limit = {.it_value = {sandbox->most_ms / 1000, sandbox->most_ms % 1000 * 1000}};
  die_quietly_of_faults_and_the_timer();
  while (receive_text(channel, question)) {
    setitimer(ITIMER_PROF, &limit, NULL);
    sandbox->function(question, answer);
    if (!send_text(channel, answer))
      break;
  }
  _exit(0);
}

static bool start(struct os_sandbox *sandbox) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    return false;
  pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    serve(sandbox, ends[1]);
  }
  close(ends[1]);
  if (child < 0) {
    close(ends[0]);
    return false;
  }
  sandbox->process = child;
  sandbox->channel = ends[0];
  return true;
}

bool os_sandbox_call(struct os_sandbox *sandbox, const char *question,
                     char answer[SANDBOX_TEXT_SIZE]) {
  if (!sandbox->process && !start(sandbox))
    return false;
  if (send_text(sandbox->channel, question) && receive_text(sandbox->channel, answer))
    return true;
  os_sandbox_stop(sandbox);
  return false;
}

void os_sandbox_stop(struct os_sandbox *sandbox) {
  if (!sandbox->process)
    return;
  close(sandbox->channel);
  /* Unless it is still our child, its id may have gone to another process. */
  if (waitpid(sandbox->process, NULL, WNOHANG) == 0) {
    kill(sandbox->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(sandbox->process, NULL, 0));
  }
  sandbox->process = 0;
}
