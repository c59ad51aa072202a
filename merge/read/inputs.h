/* Finds the result files among the inputs, and chooses the run to read. */
#pragma once

#include "merge/profile.h"

/* Adds the names in a directory, sorted. On failure, sets the profile's error. */
bool inputs_list_directory(struct profile *profile, const char *path, struct strings *names);

/* Scans every input and marks the wanted sources. On failure, sets the profile's error. */
bool inputs_gather(struct profile *profile, const char *run);
