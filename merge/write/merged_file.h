#pragma once

#include "merge/query.h"
#include "merge/write/packer.h"

#include <stdio.h>

struct merge_plan {
  /* If set, it takes the place of copying for each source with events. */
  void (*reduce)(struct packer *packer, struct profile *profile, struct source *source);
  struct part part;
  progress_shower *progress; /* may be NULL */
};

/* Writes the profile as one compressed file. The same sources always give the same bytes, however
 * they were ordered or merged before. `out` must be seekable; the caller checks it for errors. */
void merged_file_write(struct profile *profile, const struct merge_plan *plan, FILE *out);

/* Its beginning and end, for a writer of other sources. The second frees the packer. */
struct packer merged_file_begin(FILE *out);
void merged_file_end(struct packer *packer, struct part part);
