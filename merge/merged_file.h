#pragma once

#include "merge/profile.h"

#include <stdio.h>

struct merge_plan {
  bool totals_only;
  struct part part;
};

/* Writes the profile as one compressed file. The same sources always give the same bytes, however
 * they were ordered or merged before. `out` must be seekable; the caller checks it for errors. */
void merged_file_write(struct profile *profile, const struct merge_plan *plan, FILE *out);
