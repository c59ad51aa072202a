#include "base/os/terminal.h"

#include "base/os/clocks.h"
#include "base/os/files.h"

#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define TAKE_SCREEN "\033[?1049h\033[?25l\033[?7l" /* the other one, with no cursor or wrapping */
#define GIVE_SCREEN "\033[?7h\033[?25h\033[?1049l"

bool os_is_terminal(FILE *stream) {
  return isatty(fileno(stream));
}

bool os_is_regular_file(FILE *stream) {
  struct file_status status;
  /* Standard output is a watched stream, which does not tell its descriptor. */
  int descriptor = stream == stdout ? STDOUT_FILENO : fileno(stream);
  return os_file_status(descriptor, &status) && status.is_regular;
}

bool os_is_in_foreground(FILE *terminal) {
  return tcgetpgrp(fileno(terminal)) == getpgrp();
}

bool os_terminal_reads_utf8(void) {
  return setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

struct terminal_size os_terminal_size(FILE *terminal) {
  struct winsize size = {0};
  ioctl(fileno(terminal), TIOCGWINSZ, &size);
  return (struct terminal_size){size.ws_row, size.ws_col};
}

static struct {
  bool is_taken;
  bool reads_keys;
  struct termios keyboard;
  sigset_t unblocked;
} screen;

static volatile sig_atomic_t caught;

static void note_signal(int signal_number) {
  if (!caught || caught == SIGWINCH)
    caught = signal_number;
}

static void enter_screen(void) {
  screen.reads_keys = tcgetattr(STDIN_FILENO, &screen.keyboard) == 0;
  struct termios raw = screen.keyboard;
  raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  if (screen.reads_keys)
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  fputs(TAKE_SCREEN, stdout);
}

/* Also lets a caught signal have its usual effect. Returns if that was to stop for a while. */
static void leave_screen(void) {
  fputs(GIVE_SCREEN, stdout);
  fflush(stdout);
  if (screen.reads_keys)
    tcsetattr(STDIN_FILENO, TCSANOW, &screen.keyboard);
  if (!caught)
    return;
  sigset_t blocked;
  signal(caught, SIG_DFL);
  raise(caught);
  sigprocmask(SIG_SETMASK, &screen.unblocked, &blocked);
  sigprocmask(SIG_SETMASK, &blocked, NULL);
  sigaction(caught, &(struct sigaction){.sa_handler = note_signal}, NULL);
}

void os_screen_take(void) {
  static const int handled[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGWINCH};
  sigset_t blocked;
  sigemptyset(&blocked);
  for (size_t at = 0; at < COUNT_OF(handled); at++) {
    sigaddset(&blocked, handled[at]);
    sigaction(handled[at], &(struct sigaction){.sa_handler = note_signal}, NULL);
  }
  sigprocmask(SIG_BLOCK, &blocked, &screen.unblocked);
  screen.is_taken = true;
  enter_screen();
}

void os_screen_give_back(void) {
  leave_screen();
}

bool os_screen_wait(uint64_t ns) {
  struct pollfd keys = {screen.reads_keys ? STDIN_FILENO : -1, POLLIN, 0};
  uint64_t until = os_steady_ns() + ns;
  for (uint64_t now; !caught && (now = os_steady_ns()) < until;) {
    struct timespec left = as_timespec(until - now);
    char key = 0;
    if (ppoll(&keys, 1, &left, screen.is_taken ? &screen.unblocked : NULL) > 0 &&
        (read(keys.fd, &key, 1) <= 0 || key == 'q' || key == 'Q'))
      return false;
  }
  if (caught == SIGTSTP) {
    leave_screen();
    enter_screen();
  }
  if (caught == SIGTSTP || caught == SIGWINCH)
    caught = 0;
  return !caught;
}
