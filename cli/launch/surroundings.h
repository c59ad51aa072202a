/* A program may have other variables and another directory than the launcher, and so other loaders
 * and drivers. The launcher takes those on while it judges that program. */
#pragma once

#include "cli/launch/sighting.h"
#include "cli/runtimes/runtime.h"

/* Whether a NAME=VALUE can change which runtime, driver or device a program gets, or where and what
 * it records. */
bool bears_on_recording(const char *entry);
/* Those of this process. */
struct strings own_recording_variables(void);
/* Those among another's. */
struct strings recording_variables_of(const struct strings *environment);
/* Whether the runtime's main variable lists gputap there. */
bool names_collector(const struct strings *environment, const struct runtime_support *runtime);

/* Whether a probe from here would meet the files that the process did, with the same rights. */
static inline bool can_stand_in_for(const struct sighting *sighting) {
  return !sighting->has_other_mounts && !sighting->has_other_user && !sighting->privileged;
}

struct surroundings {
  struct strings variables;
  char *directory; /* NULL if it was not left */
};

/* Returns the launcher's own, to go back to. It takes on nothing from a process that it cannot
 * stand in for. */
struct surroundings surroundings_enter(const struct sighting *sighting);
void surroundings_restore(struct surroundings *own);
