/* The lines of `gputap system status` that every system has. */
#pragma once

#include "report/terminal.h"

PRINTF_LIKE(3) void print_line(enum style style, const char *label, const char *format, ...);
/* One file or entry of the registration. Returns `is_current`. */
bool print_part(bool is_there, bool is_current, const char *name, const char *purpose);
/* What gets recorded. Returns whether the system's settings are valid. */
bool print_selection(const char *root);
