#pragma once

#include "analysis/analysis.h"

/* Where each process of a live, hung or killed job is: a sentence for each group of alike ones, the
 * smallest first. Empty if all have ended in good order. */
struct strings triage(const struct analysis *analysis, const struct totals *totals);
