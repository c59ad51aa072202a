/* The files that this command has read. No output may replace one, or be more readable than they.
 */
#pragma once

#include "base/os/files.h"
#include "merge/profile.h"

void inputs_remember(const char *path);
void inputs_remember_profile(const struct profile *profile);

bool inputs_include(const struct file_status *file);

/* `mode` for a file of this group, less the access of those who cannot read every input. */
unsigned inputs_limit_mode(unsigned mode, uint32_t group);
