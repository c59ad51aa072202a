/* rcprof chooses some of its files' names, so a file of that name may be anything. */
#pragma once

#include <stdbool.h>

/* Whether a file is there whose beginning lacks a profile's `mark`. If so, it tells the user. */
bool holds_other_data(const char *path, const char *mark);
