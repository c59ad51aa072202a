/* What the subcommands that read results have in common. */
#pragma once

#include "analysis/totals/totals.h"
#include "cli/command.h"
#include "cli/filters.h"
#include "report/output/output.h"

#define RUN_FLAG                                                                                   \
  { "run", 0, "ID|all", "the run to read (default: a directory's latest)" }
#define HOST_OFFSET_FLAG                                                                           \
  { "host-offset", 0, "HOST=TIME", "add TIME, such as -1.5ms, to that host's clock" }
#define DEBUGINFOD_FLAG                                                                            \
  { "debuginfod", 0, NULL, "fetch missing symbols from DEBUGINFOD_URLS" }
#define BY_FLAG                                                                                    \
  { "by", 0, "process|host|device|shape", "split the rows" }

/* False after a usage error. */
bool grouping_from_flag(const struct invocation *invocation, enum grouping *grouping);

typedef void profile_writer(FILE *out, struct profile *profile, const void *context);

/* Opens the operands as a profile, and narrows it as the flags say. Returns an exit status, after
 * saying why if it is not 0. Close the profile either way. */
int open_operands(const struct invocation *invocation, struct profile *profile);

/* The same, and opens -o. */
int open_for_writing(const struct invocation *invocation, struct profile *profile,
                     struct output *output);
/* Keeps the output, unless the profile's error has been set. Returns an exit status. */
int finish_writing(const struct profile *profile, struct output *output);

/* All of that, with `write` in between. */
int read_and_write(const struct invocation *invocation, profile_writer *write, const void *context);

/* For outputs that have no place for diagnoses. Call it once every chunk has been read. */
void warn_of_damage(const struct profile *profile);
/* For outputs that are made of events. */
void warn_of_reduced(const struct profile *profile);
/* Both of those, and of records that were never written or were overwritten. */
void warn_of_gaps(const struct profile *profile);
