/* Finds the result files among the inputs, and chooses the run to read. */
#pragma once

#include "merge/profile.h"

/* Scans every input and marks the wanted sources. On failure, sets the profile's error. */
bool inputs_gather(struct profile *profile, const char *run);
