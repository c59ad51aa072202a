#include "cli/launch/linux/signal_helper.h"

#include "base/macros.h"
#include "base/os/linux/procfs.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Job managers signal each process in turn, so the helper may get its copy a moment later. */
enum { GRACE_NS = 20 * NS_PER_MS, ANSWER_LIMIT_MS = 1000 };

/* `pkill gputap` means the launcher alone. If it hit the helper too, the command would be spared.
 */
static void disguise(void) {
  size_t length = 0;
  free(procfs_read(0, "cmdline", &length));
  memset(program_invocation_name, 0, length);
  prctl(PR_SET_NAME, "signal-helper");
}

static _Noreturn void serve(int question, int answer) {
  disguise();
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (stream != question && stream != answer)
      close(stream);
  for (int number = 0; read(question, &number, sizeof number) == sizeof number;) {
    sigset_t asked;
    sigemptyset(&asked);
    sigaddset(&asked, number);
    bool got = sigtimedwait(&asked, NULL, &(struct timespec){.tv_nsec = GRACE_NS}) == number;
    if (write(answer, &got, sizeof got) < 0)
      break;
  }
  _exit(EXIT_SUCCESS);
}

struct signal_helper signal_helper_start(void) {
  int questions[2] = {-1, -1};
  int answers[2] = {-1, -1};
  pid_t pid = pipe2(questions, O_CLOEXEC) == 0 && pipe2(answers, O_CLOEXEC) == 0 ? fork() : -1;
  if (!pid) {
    close(questions[1]);
    serve(questions[0], answers[1]);
  }
  close(questions[0]);
  close(answers[1]);
  return (struct signal_helper){pid, questions[1], answers[0]};
}

bool signal_helper_also_got(const struct signal_helper *helper, int signal_number) {
  bool got = false;
  return helper->pid > 0 && write(helper->question, &signal_number, sizeof signal_number) > 0 &&
         poll(&(struct pollfd){helper->answer, POLLIN, 0}, 1, ANSWER_LIMIT_MS) > 0 &&
         read(helper->answer, &got, sizeof got) > 0 && got;
}

void signal_helper_stop(struct signal_helper *helper) {
  close(helper->question);
  close(helper->answer);
  if (helper->pid > 0 && kill(helper->pid, SIGKILL) == 0)
    waitpid(helper->pid, NULL, 0);
}
