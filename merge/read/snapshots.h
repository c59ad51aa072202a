/* Copies of one flight recorder's file, taken at different times. */
#pragma once

#include "merge/read/reader.h"

/* The header is the latest copy's, and counts as overwritten what earlier copies still hold. This
 * takes that off its counts. The chunks must be in order of sequence, with their repeats. */
void snapshots_recount(struct source *source, struct reader *reader);
