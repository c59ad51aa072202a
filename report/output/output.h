/* An output file. It is written as the shell's `>` would, but appears whole or not at all, is no
 * more readable than the inputs, and never takes the place of data. */
#pragma once

#include "report/output/target.h"

#include <stdio.h>

struct output {
  FILE *stream;
  const char *path;
  struct target target;
  char *draft; /* NULL for a descriptor, a device or a pipe, which are written directly */
};

/* `path` may be NULL or "-" for standard output. If `merging`, it may name a merged file, and the
 * caller must check that nothing of it is lost. Both functions say why they fail. */
bool output_open(struct output *output, const char *path, bool merging);
bool output_commit(struct output *output);
/* In place of the commit: leaves the file as it was. */
void output_abandon(struct output *output);

/* Whether all that was written to standard output has arrived. Says once why not. */
bool output_flush_standard(void);

bool output_save(const char *path, const char *bytes, size_t length);
/* For a name that the user did not choose. An old file with other content becomes NAME.~1~. */
bool output_save_with_backup(const char *path, const char *bytes, size_t length);
/* Whether something other than a file of these bytes has that name. */
bool output_would_differ(const char *path, const char *bytes, size_t length);
