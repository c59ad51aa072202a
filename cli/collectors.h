/* The collectors beside this executable, and the variables that make runtimes load them. */
#pragma once

#include "options/settings.h"
#include "support/text.h"

struct collector_spec {
  const char *title;
  const char *file;
  const char *entry_point;
  const char *variable;
  const char *runtime; /* how the file name of the library that loads it begins */
};

extern const struct collector_spec collector_specs[API_COUNT];

/* A new string, or NULL if this build has no such collector. */
char *collector_path(enum backend api);
char *dormant_collector_path(enum backend api);
/* Whether a path names that collector, under either of its names. */
bool is_collector(const char *path, enum backend api);
/* The directory that has bin/gputap, as a new string. */
char *installation_prefix(void);

#define NVTX_VARIABLE "NVTX_INJECTION64_PATH"
/* From ROCm 6.1, a process with rocprofiler in it skips HSA_TOOLS_LIB without this. */
#define HSA_OLD_TOOLS_VARIABLE "HSA_TOOLS_ROCPROFILER_V1_TOOLS"

struct assignment {
  const char *name;
  char *value;
};

struct recording_environment {
  ARRAY(struct assignment) assignments;
  ARRAY(struct assignment) taken; /* variables that another tool holds, left as they are */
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
