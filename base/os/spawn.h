/* Running a helper program for its output, with no shell in between. */
#pragma once

#include "base/os/names.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct helper_program {
  const char *path;             /* NULL for this process's own executable */
  const char *const *arguments; /* from its name on, and then NULL */
  const char *variable;         /* on Linux, a NAME=VALUE to add to its environment; or NULL */
  bool with_errors;             /* else its standard error leads nowhere, as its input does */
  uint64_t limit_ns;            /* 0 for none */
  void (*take_output)(const char *bytes, size_t length, void *context);
  void *context;
  size_t most_output; /* after about this much, its output is closed */
};

struct process_ending {
  int status; /* 0 beside a signal, unless it is the code of an exception on Windows */
  int signal; /* that killed it, or is Linux's nearest to that exception; or 0 */
};

/* Returns 0, ETIMEDOUT after killing it at the limit, or why it could not be started. */
int os_run_helper(const struct helper_program *program, struct process_ending *ending);

/* An empty file for a helper's input. It can be opened by `path` until it is closed here. */
int os_open_for_helper(char path[PATH_MAX]);

/* For a helper that may crash or hang: it will die with its parent, and leave no core file. Returns
 * the stream that its parent reads. Whatever else writes to standard output is not heard. */
FILE *os_become_helper(void);
