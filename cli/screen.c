#include "cli/screen.h"

#include "base/environment.h"
#include "base/os/terminal.h"

#include <string.h>

enum { ASSUMED_ROWS = 24 };

void screen_open(struct screen *screen) {
  *screen = (struct screen){.rows = SIZE_MAX,
                            .interactive = os_is_terminal(stdout) &&
                                           strcmp(variable_or("TERM", ""), "dumb") != 0};
  if (screen->interactive)
    os_screen_take();
}

struct terminal screen_begin_frame(struct screen *screen) {
  struct terminal terminal = terminal_for(stdout);
  unsigned rows = os_terminal_size(stdout).rows;
  if (screen->interactive)
    screen->rows = rows ? rows : ASSUMED_ROWS;
  terminal.out = must(os_open_memory_stream(&screen->frame) ? screen->frame.file : NULL);
  return terminal;
}

void screen_show_frame(struct screen *screen) {
  const char *line = must(os_take_memory_stream(&screen->frame, &(size_t){0}));
  if (!screen->interactive)
    printf("%s\n", line);
  for (size_t row = 0; screen->interactive && row < screen->rows; row++) {
    int length = (int)strcspn(line, "\n");
    printf("\033[%zuH\033[2K%.*s", row + 1, length, line);
    line += length + (line[length] != '\0');
  }
  fflush(stdout);
  os_close_memory_stream(&screen->frame);
}

bool screen_wait(struct screen *screen, uint64_t ns) {
  (void)screen;
  return os_screen_wait(ns) && !ferror(stdout);
}

void screen_close(struct screen *screen) {
  if (screen->interactive)
    os_screen_give_back();
}
