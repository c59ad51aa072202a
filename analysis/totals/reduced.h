/* Totals-only results: a process's names and totals, in place of its events.
 * docs/format.md describes the records. Times are nanoseconds from the source's base, signed. */
#pragma once

#include "analysis/totals/totals.h"
#include "merge/write/packer.h"

/* Writes all of the process's sources. */
void reduced_write(struct packer *packer, struct profile *profile, struct process *process);

/* Adds a reduced source to totals whose events have been counted. */
void reduced_read(struct totals *totals, struct profile *profile, struct source *source);
