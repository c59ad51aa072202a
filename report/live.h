/* One frame of `gputap top`: rates over the profile's window. */
#pragma once

#include "merge/profile.h"
#include "report/terminal.h"

/* Shows as many kernels as fit in `rows` lines. */
void write_live(const struct terminal *terminal, struct profile *profile, size_t rows);
