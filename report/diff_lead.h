/* The top of a comparison's page: what happened, the gate's results, and the lines that did it. */
#pragma once

#include "analysis/diff/comparison.h"
#include "report/diff_page.h"

void write_diff_lead(const struct diff_page *page, const struct comparison *comparison);

/* A new sentence on the step and the run, which begins in lower case. */
char *describe_outcome(const struct diff_page *page, const struct overall *overall);
/* "passed", "failed" or "not judged". */
extern const char *const gate_result_names[];
/* "slower", "faster", "same" or "unknown". */
const char *overall_verdict(const struct change *change);
