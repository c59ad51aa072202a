/* What the launcher knows after a run, and the causes of silence that all runtimes have in common.
 */
#pragma once

#include "cli/launch/sighting.h"
#include "cli/launch/supervise.h"
#include "cli/runtimes/runtime.h"
#include "merge/profile.h"
#include "options/settings.h"

struct investigation {
  const struct settings *settings;
  const char *output;        /* the directory, as an absolute path */
  const char *spool;         /* or NULL */
  const char *chosen_loader; /* by --opencl-loader; or NULL */
  bool is_taken[API_COUNT];  /* another tool holds one of the runtime's variables */
  const struct sightings *sightings;
  const struct supervision *supervision;
  const struct profile *profile; /* NULL for one rank of a job, which may well use no GPU */
  bool recorded_nothing;         /* so weaker evidence is worth telling */
  struct diagnoses *diagnoses;
};

/* Whether that runtime's collector left a file for the process; with no sighting, for any. */
bool has_recorded(const struct profile *profile, const struct sighting *sighting,
                  const struct runtime_support *runtime);

/* Whether the command exited with a failure, and this process is not known to have ended otherwise.
 */
bool may_have_failed(const struct investigation *investigation, const struct sighting *sighting);

/* What is known of the process that wrote a file, if only from the command's words; or NULL. */
const struct sighting *sighting_of(const struct investigation *investigation,
                                   const struct source *source);

/* Each adds its diagnosis if it applies to the sighting, and returns whether it did. */
/* The first is for a process that no collector may or can enter. */
bool explain_unreachable(const struct investigation *investigation,
                         const struct sighting *sighting);
bool explain_lost_variable(const struct investigation *investigation,
                           const struct sighting *sighting, const struct runtime_support *runtime);

/* The last resort, for a process that is known to have started the runtime. Returns true. */
bool explain_silent_collector(const struct investigation *investigation,
                              const struct sighting *sighting,
                              const struct runtime_support *runtime);
