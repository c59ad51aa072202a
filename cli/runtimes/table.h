/* The runtimes that the command supports on this system. */
#pragma once

#include "cli/runtimes/runtime.h"

#include <string.h>

/* Ends with NULL. */
extern const struct runtime_support *const runtimes[];

/* NOLINTBEGIN(bugprone-macro-parentheses): `runtime` is being declared */
#define FOR_EACH_RUNTIME(runtime)                                                                  \
  for (const struct runtime_support *const *next_##runtime = runtimes, *runtime;                   \
       (runtime = *next_##runtime); next_##runtime++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline const struct runtime_support *runtime_named(const char *name) {
  FOR_EACH_RUNTIME (runtime)
    if (strcmp(runtime_name(runtime), name) == 0)
      return runtime;
  return NULL;
}
