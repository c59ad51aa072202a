/* Runs a probe in a child with a time limit, because drivers crash and hang. */
#pragma once

#include "support/text.h"

#include <stdio.h>

enum { PROBE_TIME_LIMIT_S = 20 };

struct probe_result {
  struct strings lines; /* what the probe wrote, also if it then failed */
  char *failure;        /* such as "crashed with SIGSEGV"; NULL if it ran to its end */
};

/* The child's standard streams lead nowhere, and no collector is named in its environment. */
struct probe_result isolate(void (*probe)(FILE *out, const void *context), const void *context,
                            unsigned limit_s);

/* For the probe: one line, "key value". */
PRINTF_LIKE(3) void probe_tell(FILE *out, const char *key, const char *format, ...);
/* For the probe: opens a library, and tells its "path", or else the "error". */
void *probe_open(FILE *out, const char *library);

/* The value of a line, if it has that key; else NULL. */
const char *probe_line_value(const char *line, const char *key);
/* The value of the first line with that key, or NULL. */
const char *probe_value(const struct probe_result *result, const char *key);
/* How the probe died, else the "error" that it told, else NULL. */
const char *probe_error(const struct probe_result *result);
void probe_result_free(struct probe_result *result);
