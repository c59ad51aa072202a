#pragma once

#include "analysis/totals/totals.h"

/* Where each process of a live, hung or killed job is: a sentence for each group of alike ones, the
 * smallest first. Empty if all have ended in good order. */
struct strings describe_hangs(const struct totals *totals);
