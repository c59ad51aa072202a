/* The page's tables. Each keeps as many of its first rows as its share of the file can hold. */
#pragma once

#include "report/summary.h"

size_t shown_kernel_count(const struct totals *totals);

/* The JSON report, with those rows. */
void write_shown_summary(FILE *out, const struct summary *summary);
/* What that report lacks: histograms, short names, how many rows were left out, and the row of each
 * finding's line. */
void write_row_data(FILE *out, const struct summary *summary);
