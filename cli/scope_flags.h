/* The flags that narrow rows or events to some ranges or steps. */
#pragma once

#include "cli/command.h"
#include "merge/query.h"

/* clang-format off */
#define SCOPE_FLAGS                                                                                \
  {"range", 0, "NAME", "only what happened inside ranges of this name"},                           \
  {"steps", 0, "steady|N-M", "only the steps after the warm-up, or those from N to M"},           \
  {"step-range", 0, "NAME", "the NVTX or ROCTX range that is one step"}
/* clang-format on */

/* It walks the profile if one is given. Returns an exit status, after saying why if it is not 0. */
int scope_flags_read(const struct invocation *invocation, struct profile *profile,
                     struct query *query);
