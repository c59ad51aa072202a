/* An output file that appears whole or not at all. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct output {
  FILE *stream;
  const char *path;
  char *target; /* the file to replace; NULL for standard output, a device or a pipe */
  char *draft;
};

/* `path` may be NULL or "-" for standard output. Results are never overwritten, except a merged
 * file by another. Both functions say why they fail. */
bool output_open(struct output *output, const char *path, bool merging);
bool output_commit(struct output *output);
/* In place of the commit: leaves the file as it was. */
void output_abandon(struct output *output);
