/* Reads back from an .atp file, gputap's or rcprof's own, what the summary pages show. */
#pragma once

#include "support/index.h"

#include <stdbool.h>
#include <stdio.h>

/* A call, a kernel or a transfer. Strings are interned, and NULL where they do not apply. */
struct timed_item {
  const char *name;
  const char *device; /* for an HSA copy, its target */
  const char *source;
  const char *context;
  const char *queue;
  const char *global_size;
  const char *local_size;
  uint64_t ns;
  uint64_t repeats; /* above 1 if it stands for so many calls, which took `ns` together */
  uint64_t bytes;   /* may be GTAP_UNKNOWN */
  uint64_t thread;
  uint64_t call_index;
};

struct timed_items {
  struct timed_item *items;
  size_t count;
  size_t capacity;
};

struct traced_api {
  struct timed_items calls;
  struct timed_items kernels;
  struct timed_items transfers;
};

struct read_trace {
  struct index strings;
  struct traced_api opencl;
  struct traced_api hsa;
  uint64_t untimed;    /* items whose times are missing, or run backwards */
  uint64_t rectangles; /* copies whose text has neither agents nor a size */
  const char *unread;  /* why the file cannot be read at all; else NULL */
  size_t bad_line;     /* the first that could not be read; else 0 */
};

/* Keeps all that comes before a bad line. */
void trace_read(struct read_trace *trace, FILE *in);
void read_trace_free(struct read_trace *trace);
