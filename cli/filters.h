/* The flags that narrow a query to a stretch of time, some processes or some kernels. */
#pragma once

#include "cli/command.h"
#include "merge/query.h"

/* clang-format off */
#define FILTER_FLAGS                                                                               \
  {"from", 0, "TIME", "leave out what ended before TIME, such as 1.5s"},                           \
  {"to", 0, "TIME", "leave out what began after TIME"},                                            \
  {"process", 0, "PATTERNS", "only these: PID, HOST:PID, rank:N or a program"},                    \
  {"kernels", 0, "PATTERNS", "of the kernels, only these, such as \"gemm*\""}
/* clang-format on */

/* Returns an exit status, after saying why if it is not 0. */
int filters_read(const struct invocation *invocation, const struct profile *profile,
                 struct query *query);
