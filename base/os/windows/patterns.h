/* A shell's patterns, which no library of Windows matches. */
#pragma once

#include <stdbool.h>

/* As fnmatch with no flags, by bytes. */
bool pattern_matches(const char *pattern, const char *text);
