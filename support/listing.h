/* Lists of files. */
#pragma once

#include "support/alloc.h"

#include <stdbool.h>

/* Adds the paths that match a shell's pattern, sorted. */
void list_paths(const char *pattern, struct strings *paths);
/* Adds the names in a directory, sorted. Sets errno on failure. */
bool list_directory(const char *path, struct strings *names);
