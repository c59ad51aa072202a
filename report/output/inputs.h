/* The files that this command has read. No output may replace one, or be more readable than they.
 */
#pragma once

#include "base/os/files.h"
#include "merge/profile.h"

void inputs_remember(const char *path);
void inputs_remember_profile(const struct profile *profile);
/* Reads a file of text, and remembers it. A new string; or NULL, with `*problem`. */
char *inputs_read_text(const char *path, const char **problem);

bool inputs_include(const struct file_status *file);

/* `mode` for a file of this group, less the access of those who cannot read every input. */
unsigned inputs_limit_mode(unsigned mode, uint32_t group);
