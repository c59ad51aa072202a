/* Finds the repeating sequence in a process's commands, and then where each turn of it begins. */
#pragma once

#include "analysis/timing/work.h"

#include <stddef.h>

enum { FEWEST_STEPS = 4 };

struct period {
  const char *anchor; /* the command that begins a step; NULL if there is no clear period */
  size_t length;      /* in commands */
  int64_t first;      /* when the first step's anchor was launched */

  /* Turns are counted by a marker, since the anchor may come any number of times in one. */
  const char *marker;
  size_t markers;  /* in a turn */
  size_t lead;     /* the commands of a turn before its marker */
  bool needs_wait; /* a marker counts only after a wait, or after another command */
  const struct device *anchor_device; /* these two are NULL if any device will do */
  const struct device *marker_device;
};

struct period period_find(const struct work *work, size_t count);

/* How far the work has come in its turn. A zeroed one is before the first. */
struct turn {
  bool has_begun;
  bool has_marker;
  size_t markers;
  size_t since_marker;
  const char *previous; /* the last command's name */
};

/* Takes each piece of work in the order of their starts, and says whether it begins a turn. */
bool turn_take(struct turn *turn, const struct period *period, const struct work *work);
