/* One frame of `gputap top`. */
#pragma once

#include "merge/query.h"
#include "report/terminal.h"

/* Shows the query's window as far as it is known, if that is `least_ns` or more, and returns the
 * time up to which it did. `rows` is the screen's height, or SIZE_MAX. */
int64_t write_live(const struct terminal *terminal, struct profile *profile,
                   const struct query *query, uint64_t least_ns, size_t rows);
