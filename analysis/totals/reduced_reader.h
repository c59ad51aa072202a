/* A reduced source has a process's totals in place of its events. */
#pragma once

#include "analysis/totals/totals.h"

/* Adds one to totals whose events have been counted, and that have not been ended yet. */
void reduced_read(struct totals *totals, struct source *source);
