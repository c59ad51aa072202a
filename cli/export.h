#pragma once

#include "cli/command.h"

#define CALLS_FLAG                                                                                 \
  { "calls", 0, NULL, "list the calls with their arguments, as strace would" }

/* `report --calls`. Returns the exit status. */
int list_calls(const struct invocation *invocation);
/* `gputap events`. */
int list_events(struct invocation *invocation);

/* For the Parquet export: makes directories by way of nothing that another user planted. */
extern const struct subcommand make_directories_command;
