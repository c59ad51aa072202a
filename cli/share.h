/* `merge --share`: which of the inputs' files this process takes in a parallel merge. */
#pragma once

#include "cli/command.h"
#include "merge/profile.h"

struct share {
  struct part of_files; /* among the processes that see the same files */
  struct part of_job;
};

/* False after a usage error. */
bool share_from_flag(const struct invocation *invocation, const char *value, struct share *share);

/* Replaces the inputs with this share's files. False after saying why it cannot. */
bool share_select(const struct share *share, struct strings *inputs);
