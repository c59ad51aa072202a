/* Kineto's traces, of which each rank needs its own: one in a file, or all in a directory. */
#pragma once

#include "cli/reading.h"
#include "report/export/export.h"

/* Whether -o ends in a slash or names a directory. */
bool output_is_directory(const struct invocation *invocation);

/* It is an error if the query shows several ranks. */
exporter write_one_rank;

/* Writes rank-N.json for each rank with commands. Returns an exit status. */
int export_each_rank(const char *directory, struct opened_profile *opened,
                     struct step_numbers *steps);
