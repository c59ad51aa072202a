/* Writers of every event, in order of time. docs/exports.md describes their output. */
#pragma once

#include "merge/profile.h"

#include <stdio.h>

struct export_target {
  FILE *out;
  const char *path;    /* of `out`; NULL unless it is a regular file */
  const char *scratch; /* the directory for what is too much to sort in memory */
  bool with_values;    /* timelines get kernel arguments and fill patterns */
};

/* On failure, each sets the profile's error. The caller checks `out` for errors. */
typedef void exporter(const struct export_target *target, struct profile *profile);
exporter write_perfetto, write_chrome, write_event_csv;
/* Writes to the path, which must name an empty file. */
exporter write_sqlite;
/* Whether a file is an SQLite database, other than just as write_sqlite makes one. */
bool is_foreign_database(const char *path);
/* A line for each call, as strace would print it. */
exporter write_calls;
