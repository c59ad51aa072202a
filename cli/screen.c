#include "cli/screen.h"

#include "base/environment.h"
#include "base/now.h"

#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define TAKE_SCREEN "\033[?1049h\033[?25l\033[?7l" /* the other one, with no cursor or wrapping */
#define GIVE_SCREEN "\033[?7h\033[?25h\033[?1049l"

enum { ASSUMED_ROWS = 24 };

static const int handled[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGWINCH};
static volatile sig_atomic_t caught;

static void catch (int signal_number) {
  if (!caught || caught == SIGWINCH)
    caught = signal_number;
}

static void take(struct screen *screen) {
  screen->reads_keys = tcgetattr(STDIN_FILENO, &screen->keyboard) == 0;
  struct termios raw = screen->keyboard;
  raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  if (screen->reads_keys)
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  fputs(TAKE_SCREEN, stdout);
}

/* Also lets a caught signal have its usual effect. Returns if that was to stop for a while. */
static void give(const struct screen *screen) {
  fputs(GIVE_SCREEN, stdout);
  fflush(stdout);
  if (screen->reads_keys)
    tcsetattr(STDIN_FILENO, TCSANOW, &screen->keyboard);
  if (!caught)
    return;
  sigset_t blocked;
  signal(caught, SIG_DFL);
  raise(caught);
  sigprocmask(SIG_SETMASK, &screen->unblocked, &blocked);
  sigprocmask(SIG_SETMASK, &blocked, NULL);
  sigaction(caught, &(struct sigaction){.sa_handler = catch}, NULL);
}

void screen_open(struct screen *screen) {
  *screen = (struct screen){.rows = SIZE_MAX,
                            .interactive = isatty(STDOUT_FILENO) &&
                                           strcmp(variable_or("TERM", ""), "dumb") != 0};
  sigprocmask(SIG_SETMASK, NULL, &screen->unblocked);
  if (!screen->interactive)
    return;
  sigset_t blocked;
  sigemptyset(&blocked);
  for (size_t at = 0; at < COUNT_OF(handled); at++) {
    sigaddset(&blocked, handled[at]);
    sigaction(handled[at], &(struct sigaction){.sa_handler = catch}, NULL);
  }
  sigprocmask(SIG_BLOCK, &blocked, NULL);
  take(screen);
}

struct terminal screen_begin_frame(struct screen *screen) {
  struct terminal terminal = terminal_for(stdout);
  struct winsize size = {0};
  if (screen->interactive)
    screen->rows =
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row ? size.ws_row : ASSUMED_ROWS;
  terminal.out = screen->frame = must(open_memstream(&screen->text, &screen->length));
  return terminal;
}

void screen_show_frame(struct screen *screen) {
  fclose(screen->frame);
  const char *line = screen->text;
  if (!screen->interactive)
    printf("%s\n", line);
  for (size_t row = 0; screen->interactive && row < screen->rows; row++) {
    int length = (int)strcspn(line, "\n");
    printf("\033[%zuH\033[2K%.*s", row + 1, length, line);
    line += length + (line[length] != '\0');
  }
  fflush(stdout);
  free(screen->text);
}

bool screen_wait(struct screen *screen, uint64_t ns) {
  struct pollfd keys = {screen->reads_keys ? STDIN_FILENO : -1, POLLIN, 0};
  uint64_t until = now_ns(CLOCK_MONOTONIC) + ns;
  for (uint64_t now; !caught && (now = now_ns(CLOCK_MONOTONIC)) < until;) {
    struct timespec left = {(time_t)((until - now) / NS_PER_SECOND),
                            (long)((until - now) % NS_PER_SECOND)};
    char key = 0;
    if (ppoll(&keys, 1, &left, &screen->unblocked) > 0 &&
        (read(keys.fd, &key, 1) <= 0 || key == 'q' || key == 'Q'))
      return false;
  }
  if (caught == SIGTSTP) {
    give(screen);
    take(screen);
  }
  if (caught == SIGTSTP || caught == SIGWINCH)
    caught = 0;
  return !caught && !ferror(stdout);
}

void screen_close(struct screen *screen) {
  if (screen->interactive)
    give(screen);
}
