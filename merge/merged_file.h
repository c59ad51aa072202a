#pragma once

#include "merge/profile.h"

#include <stdio.h>

/* Writes the profile as one compressed file. The same sources always give the same bytes, however
 * they were ordered or merged before. `out` must be seekable; the caller checks it for errors. */
void merged_file_write(struct profile *profile, FILE *out);
