/* --opencl-loader: preloads a loader that supports layers, and puts it first on the command's
 * library path. */
#pragma once

#include <stdbool.h>

/* `choice` is "system" or a path. Returns the loader's path, or NULL after saying what is wrong. */
char *loader_resolve(const char *choice);

/* Links to it from a directory in `output`, so that no other library gets ahead with it. Says why
 * if it fails. */
bool loader_put_first(const char *loader, const char *output, const char *run);
