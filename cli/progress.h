/* A line on the terminal that says how far long work has come. */
#pragma once

#include "merge/profile.h"

#include <stdio.h>

/* Does nothing unless standard error is a terminal. */
void progress_watch(struct profile *profile);

/* For output that is written during the work, to what may be the same terminal or a pager on it. */
void progress_avoid(struct profile *profile, FILE *out);
