/* Works out a profile's diagnoses from what its files hold. A healthy profile gets none. */
#pragma once

#include "analysis/totals/totals.h"

struct explanation {
  const struct profile *profile;
  const struct totals *totals;
  struct diagnoses *diagnoses;
};

void explain_profile(const struct explanation *explanation);

/* What is known of how a process ended. */
struct fate {
  bool is_explained;    /* a diagnosis tells of its last moments */
  bool was_seen_to_end; /* by a launcher */
  bool command_succeeded;
};

/* Its parts: what launchers found, how processes ended, what they left unfinished, why no kernel
 * was timed, what was lost, and who is missing. `fates` goes by process number. */
void explain_as_stored(const struct explanation *explanation);
void explain_endings(const struct explanation *explanation);
void explain_unfinished(const struct explanation *explanation, struct fate *fates);
/* Returns whether the capture range never began. */
bool explain_capture(const struct explanation *explanation);
void explain_emptiness(const struct explanation *explanation);
void explain_losses(const struct explanation *explanation);
void explain_ranks(const struct explanation *explanation);
/* Whether a GPU runtime loaded the collector of this file, or of any. One that only a library of
 * markers loaded says nothing about the program's GPU work. */
bool is_from_a_runtime(const struct source *source);
bool any_from_a_runtime(const struct profile *profile);
/* These need no totals, so that `merge` can warn too. */
void explain_no_results(const struct profile *profile, struct diagnoses *diagnoses);
void explain_parts(const struct profile *profile, struct diagnoses *diagnoses);
void explain_damage(const struct profile *profile, struct diagnoses *diagnoses);
