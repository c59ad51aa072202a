/* Whether a run did its whole work. One that did not looks faster, and must pass no gate. */
#pragma once

#include "analysis/totals/totals.h"

/* A new phrase on why the run is broken, or NULL. */
char *describe_breakage(const struct totals *totals, const struct diagnoses *diagnoses);
/* A tuner has some in every run, so only a change in their number is a fault. */
uint64_t refused_launches(const struct totals *totals);
/* What went wrong though the program went on, as "clBuildProgram failed". It may be the program's
 * way, so it is a fault only if it happens on one side alone. */
struct strings describe_mishaps(const struct totals *totals);
