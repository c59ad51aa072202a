/* The shared libraries loaded in this process. */
#pragma once

#include "base/os/libraries.h"

#include <stdbool.h>

/* Calls `visit` with a handle to each loaded library and its path, until that returns true. */
bool libraries_find(bool (*visit)(void *handle, const char *path, void *context), void *context);

/* Keeps the library that holds `address` loaded for good. Returns its path, or NULL. */
const char *libraries_pin(const void *address);
