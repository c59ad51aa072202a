#include "cli/progress.h"

#include "base/environment.h"
#include "base/macros.h"
#include "base/os/clocks.h"
#include "base/os/terminal.h"

#include <string.h>

enum { QUIET_NS = 500 * NS_PER_MS, REDRAW_NS = 100 * NS_PER_MS, BAR_WIDTH = 20 };

static uint64_t next_draw;
static unsigned finished_passes;
static bool on_screen;

static void show(size_t done, size_t total) {
  if (done >= total) {
    if (on_screen)
      fputs("\r\033[K", stderr);
    fflush(stderr);
    on_screen = false;
    finished_passes++;
    return;
  }
  uint64_t now = os_steady_ns();
  if (now < next_draw)
    return;
  next_draw = now + REDRAW_NS;
  if (!os_is_in_foreground(stderr))
    return;
  fprintf(stderr, "\rgputap: pass %u [%-*.*s] %2zu%%", finished_passes + 1, BAR_WIDTH,
          (int)(BAR_WIDTH * done / total), "####################", 100 * done / total);
  fflush(stderr);
  on_screen = true;
}

progress_shower *progress_on_terminal(void) {
  if (!os_is_terminal(stderr) || strcmp(variable_or("TERM", ""), "dumb") == 0)
    return NULL;
  if (!next_draw)
    next_draw = os_steady_ns() + QUIET_NS;
  return show;
}

bool progress_would_disturb(FILE *out) {
  return os_is_terminal(out) || (out == stdout && !os_is_regular_file(out));
}
