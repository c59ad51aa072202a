/* The files that this command has read. No output may replace one, or be more readable than they.
 */
#pragma once

#include "merge/profile.h"

#include <sys/stat.h>

void inputs_remember(const char *path);
void inputs_remember_profile(const struct profile *profile);

bool inputs_include(const struct stat *file);

/* `mode` for a file of this group, less the access of those who cannot read every input. */
mode_t inputs_limit_mode(mode_t mode, gid_t group);
