#pragma once

#include "report/summary.h"

/* All that is known of one kernel. `name` is that of its rows. */
void write_kernel_page(const struct terminal *terminal, const struct summary *summary,
                       const char *name);
