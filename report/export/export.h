/* Writers of every event, in order of time. docs/exports.md describes their output. */
#pragma once

#include "merge/profile.h"

#include <stdio.h>

struct export_target {
  FILE *out;
  const char *path;    /* of `out`; NULL unless it is a regular file */
  const char *scratch; /* the directory for what is too much to sort in memory */
};

/* On failure, each sets the profile's error. The caller checks `out` for errors. */
typedef void exporter(const struct export_target *target, struct profile *profile);
exporter write_perfetto, write_chrome, write_event_csv;
/* Writes to the path, which must name an empty file. */
exporter write_sqlite;
/* A line for each call, as strace would print it. */
exporter write_calls;
