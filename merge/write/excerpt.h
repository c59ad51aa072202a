/* Writes what this machine's processes recorded in a stretch of time as a run of its own, in a
 * merged file. It reads as if they had begun and ended there. */
#pragma once

#include "merge/profile.h"

#include <stdio.h>

/* One moment on each clock that a header has. */
struct excerpt_moment {
  uint64_t counter;
  uint64_t ns;
  uint64_t wall_ns;
  uint64_t boot_ns;
};

struct excerpt_source {
  struct source *source;
  struct gtap_header before; /* as it was at the start; zeroed if the file is newer */
  bool stays_if_empty;
};

struct excerpt {
  const char *run;
  struct excerpt_moment start;
  uint64_t length_ns;
  uint64_t counter_length; /* as a header's `tick_length` */
  ARRAY(struct excerpt_source) sources;
  struct index renamed_files; /* of struct pair: an interned path in frames, and its new one */
};

/* `out` must be seekable; the caller checks it for errors. */
void excerpt_write(const struct excerpt *excerpt, struct profile *profile, FILE *out);
