/* Explains what only the launcher can: why a process that ran left no result file. */
#pragma once

#include "cli/collectors.h"
#include "cli/launch/supervise.h"
#include "merge/profile.h"

struct investigation {
  const struct strings *command;
  const struct settings *settings;
  const struct recording_environment *environment;
  const char *chosen_loader; /* by --opencl-loader; or NULL */
  const struct supervision *supervision;
  struct watch *watch;
  const struct profile *profile;
  struct diagnoses *diagnoses;
};

void investigate(const struct investigation *investigation);
/* For one rank of a job, which has no profile to look at, and may well use no GPU. */
void investigate_rank(const struct investigation *investigation);

/* For a sighting with that runtime and no result file. `sole` says that nothing else was
 * recorded, so that weaker evidence is worth telling. Returns whether it added a diagnosis. */
bool investigate_opencl(const struct investigation *investigation, const struct sighting *sighting,
                        bool sole);
bool investigate_hsa(const struct investigation *investigation, const struct sighting *sighting,
                     bool sole);
/* Adds a diagnosis if OpenCL calls may have gone past the layer. `has_layer` says that one loader
 * did load it. */
bool investigate_loaders(const struct investigation *investigation, const struct sighting *sighting,
                         const char *who, bool has_layer);
/* Adds `no-platform` if the loader gives none. */
bool investigate_platforms(const struct investigation *investigation, const char *who,
                           const char *loader);

/* Each adds its diagnosis if it applies to the sighting, and returns whether it did. */
bool investigate_privilege(const struct investigation *investigation,
                           const struct sighting *sighting);
bool investigate_variable(const struct investigation *investigation,
                          const struct sighting *sighting, enum backend api);

/* "process 4121 (solver)", as a new string. */
char *sighting_name(const struct sighting *sighting);
