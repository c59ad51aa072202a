/* A line on the terminal that says how far long work has come. */
#pragma once

#include "merge/query.h"

#include <stdio.h>

/* NULL unless standard error is a terminal. */
progress_shower *progress_on_terminal(void);

/* Whether output that is written during the work may go to that terminal, or to a pager on it. */
bool progress_would_disturb(FILE *out);
