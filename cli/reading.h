/* What the subcommands that read results have in common. */
#pragma once

#include "cli/command.h"
#include "cli/filters.h"
#include "cli/scope_flags.h"
#include "merge/query.h"
#include "report/output/output.h"

#define RUN_FLAG                                                                                   \
  { "run", 0, "ID|all", "the run to read (default: a directory's latest)" }
#define HOST_OFFSET_FLAG                                                                           \
  { "host-offset", 0, "HOST=TIME", "add TIME, such as -1.5ms, to that host's clock" }
#define DEBUGINFOD_FLAG                                                                            \
  { "debuginfod", 0, NULL, "fetch missing symbols from DEBUGINFOD_URLS" }
#define OWN_CODE_FLAG                                                                              \
  { "own-code", 0, "PATTERNS", "count these installed packages as your own code" }
#define BY_FLAG                                                                                    \
  { "by", 0, "process|host|device|shape|variant|line|range", "split the rows" }

/* False after a usage error. */
bool grouping_from_flag(const struct invocation *invocation, enum grouping *grouping);

/* A query with no filter, and with a directory for what does not fit in memory. */
struct query default_query(void);

/* A profile, and what the flags ask of it. */
struct opened_profile {
  struct profile profile;
  struct query query;
};

/* Opens the operands. Returns an exit status, after saying why if it is not 0. Close it either way.
 */
int open_operands(const struct invocation *invocation, struct opened_profile *opened);
void close_operands(struct opened_profile *opened);

/* The same, and opens -o. */
int open_for_writing(const struct invocation *invocation, struct opened_profile *opened,
                     struct output *output);
/* Keeps the output, unless the profile's error has been set. Returns an exit status. */
int finish_writing(const struct profile *profile, struct output *output);

/* For outputs that have no place for diagnoses. Call it once every chunk has been read. */
void warn_of_damage(const struct profile *profile);
/* For outputs that are made of events. */
void warn_of_reduced(const struct profile *profile);
/* Both of those, and of records that were never written or were overwritten. */
void warn_of_gaps(const struct profile *profile, const struct query *query);
