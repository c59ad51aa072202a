/* What the user asked to record: which calls, which launches, and when. */
#pragma once

#include "base/macros.h"
#include "options/settings.h"

/* Ticks at which a call may start and be recorded. */
struct recording_window {
  uint64_t opens;
  uint64_t length;
  uint32_t is_unusual; /* it leaves something out, or the ticks are not the counter's */
};

extern HIDDEN struct recording_window selection_window;

static inline bool selection_covers(uint64_t ticks) {
  return ticks - selection_window.opens < LOAD_RELAXED(selection_window.length);
}

/* Call once, after the recorder has started. */
void selection_start(const struct settings *settings);

/* Closes the window, or gives it back its length. */
void selection_suspend(bool suspend);

bool selection_wants_call(const char *name);
bool selection_wants_kernel(const char *name);

/* Counts a launch of a wanted kernel, and says whether it is among those to record. */
bool selection_takes_launch(void);

/* Counts a command that is left out on purpose. */
void selection_count_filtered(void);
