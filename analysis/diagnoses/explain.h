/* Works out a profile's diagnoses from what its files hold. A healthy profile gets none. */
#pragma once

#include "analysis/totals/totals.h"

struct explanation {
  const struct profile *profile;
  const struct totals *totals;
  struct diagnoses *diagnoses;
};

void explain_profile(const struct explanation *explanation);

/* Its parts: how processes ended, why no kernel was timed, what was lost, and who is missing. */
void explain_endings(const struct explanation *explanation);
void explain_emptiness(const struct explanation *explanation);
void explain_losses(const struct explanation *explanation);
void explain_ranks(const struct explanation *explanation);
/* These need no totals, so that `merge` can warn too. */
void explain_no_results(const struct profile *profile, struct diagnoses *diagnoses);
void explain_parts(const struct profile *profile, struct diagnoses *diagnoses);
void explain_damage(const struct profile *profile, struct diagnoses *diagnoses);
