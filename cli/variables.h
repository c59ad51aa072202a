/* The variables that make programs record themselves. */
#pragma once

#include "cli/runtimes/runtime.h"
#include "options/settings.h"
#include "support/text.h"

struct assignment {
  const char *name;
  char *value;
  const struct runtime_support *runtime; /* of one that is taken */
};

struct recording_environment {
  ARRAY(struct assignment) assignments;
  ARRAY(struct assignment) taken; /* variables that another tool holds, left as they are */
  size_t collectors;
  char *error;
  bool inherits; /* from this process */
};

/* What to set so that programs record into `output` with these settings. With `mounted_at`, they
 * have the installed tree there, and an environment of their own. */
struct recording_environment recording_environment(const struct settings *settings,
                                                   const char *output, bool replace_injection,
                                                   const char *mounted_at);
void recording_environment_mention_taken(const struct recording_environment *environment);
void recording_environment_free(struct recording_environment *environment);

#define REPLACE_INJECTION_FLAG                                                                     \
  { "replace-injection", 0, NULL, "take over CUDA's and NVTX's variables from another tool" }
