/* A probe asks a driver something in a process of its own, because drivers crash and hang. That
 * process is gputap again, started as `gputap __probe NAME ARGUMENT...`. It answers in lines of
 * "key value". cli/probe/table.c has the probes, and their arguments. */
#pragma once

#include "support/text.h"

#include <stdio.h>

#define PROBE_SUBCOMMAND "__probe"

enum { PROBE_TIME_LIMIT_S = 20 };

struct probe_result {
  struct strings lines; /* what the probe wrote, also if it then failed */
  char *failure;        /* such as "crashed with SIGSEGV"; NULL if it ran to its end */
};

/* After the limit come the probe's name and its arguments, all strings. Its standard streams lead
 * nowhere, and no collector is named in its environment. */
#define RUN_PROBE(limit_s, ...)                                                                    \
  probe_run(limit_s, (const char *const[]){"gputap", PROBE_SUBCOMMAND, __VA_ARGS__, NULL})
struct probe_result probe_run(unsigned limit_s, const char *const *words);

/* For the probe: one line, "key value". */
PRINTF_LIKE(3) void probe_tell(FILE *out, const char *key, const char *format, ...);
/* For the probe: one "counter". The last two may be NULL. */
void probe_tell_counter(void *out, const char *name, const char *note, const char *description);
/* For the probe: opens a library, and tells its "path", or else the "error". */
void *probe_open(FILE *out, const char *library);

/* The value of a line, if it has that key; else NULL. */
const char *probe_line_value(const char *line, const char *key);
/* The value of the first line with that key, or NULL. */
const char *probe_value(const struct probe_result *result, const char *key);
/* Adds the value of each such line. */
void probe_values(const struct probe_result *result, const char *key, struct strings *values);
/* How the probe died, else the "error" that it told, else NULL. */
const char *probe_error(const struct probe_result *result);
void probe_result_free(struct probe_result *result);
