/* What the subcommands that read results have in common. */
#pragma once

#include "cli/command.h"
#include "cli/output.h"
#include "merge/totals.h"

#define RUN_FLAG                                                                                   \
  { "run", 0, "ID|all", "the run to read (default: a directory's latest)" }
#define BY_FLAG                                                                                    \
  { "by", 0, "GROUP", "split rows by process, host, device or shape" }

/* False after a usage error. */
bool grouping_from_flag(const struct invocation *invocation, enum grouping *grouping);

typedef void profile_writer(FILE *out, struct profile *profile, const void *context);

/* Opens the operands as a profile, and has `write` write it to -o. Returns the exit status. */
int read_and_write(const struct invocation *invocation, bool merging, profile_writer *write,
                   const void *context);

/* For outputs that have no place for diagnoses. Call it once every chunk has been read. */
void warn_of_damage(const struct profile *profile);
