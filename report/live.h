/* One frame of `gputap top`: rates over the query's window. */
#pragma once

#include "merge/query.h"
#include "report/terminal.h"

/* Shows as many kernels as fit in `rows` lines. */
void write_live(const struct terminal *terminal, struct profile *profile, const struct query *query,
                size_t rows);
