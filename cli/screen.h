/* Standard output as a screen that is drawn anew; or, if it is no terminal, as a list of frames. */
#pragma once

#include "base/os/streams.h"
#include "report/terminal.h"

struct screen {
  bool interactive;
  size_t rows; /* SIZE_MAX if there is no limit */
  struct memory_stream frame;
};

void screen_open(struct screen *screen);
struct terminal screen_begin_frame(struct screen *screen);
void screen_show_frame(struct screen *screen);
/* Returns false if the user quits. Ends early if the window changes. */
bool screen_wait(struct screen *screen, uint64_t ns);
/* Dies of the signal that ended the wait, if one did. */
void screen_close(struct screen *screen);
