/* Where a machine keeps its libcupti, and which driver that has to suit. */
#pragma once

#include <stdbool.h>

/* Returns whether the search is over. `path` is a directory, with its `/`, if that has none. */
typedef bool cupti_candidate(const char *path, void *context);

/* `beside` is the directory of the program's libcudart, with its `/`; or empty. */
void cupti_look_around(const char *beside, cupti_candidate *try_one, void *context);

/* A new string, or NULL if it is not known. It calls no driver function, since none is known to be
 * safe while the driver starts. */
char *nvidia_driver_version(void);
