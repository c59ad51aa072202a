/* Finds the repeating sequence in a process's commands. */
#pragma once

#include "analysis/timing/work.h"

#include <stddef.h>

enum { FEWEST_STEPS = 4 };

struct period {
  const char *anchor; /* the command that begins a step; NULL if there is no clear period */
  size_t length;      /* in commands */
};

struct period period_find(const struct work *work, size_t count);
