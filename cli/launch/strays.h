/* Results of the command's processes that are not in its profile: deleted, or written elsewhere. */
#pragma once

#include "cli/launch/evidence.h"

/* A `gputap run` inside another one may be too brief to be sampled, so it leaves word of itself in
 * the outer one's directory. Call this before the launcher sets its own variables. */
void strays_tell_outer_launcher(const char *directory, const char *run);

/* A run that was started inside this one. */
struct inner_run {
  char *directory;
  char *run;
};

struct inner_runs {
  struct inner_run *items;
  size_t count;
  size_t capacity;
};

/* Reads what was left for `run` where its collectors write, and removes it. */
struct inner_runs inner_runs_take(const char *directory, const char *run);
void inner_runs_free(struct inner_runs *runs);

/* Marks the sightings whose files it has accounted for. Returns whether it added a diagnosis. */
bool explain_strays(const struct investigation *investigation, const struct inner_runs *inner,
                    struct sightings *sightings);
