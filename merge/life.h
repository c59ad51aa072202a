/* Whether the processes of a profile are still there, as far as can be seen from here. */
#pragma once

#include "merge/profile.h"

/* Sets each source's and survivor's life, and each process's state. */
void find_lives(struct profile *profile);

/* The launchers of a run that share these also share the processes that they started. */
struct launch_place {
  const char *run;
  const struct machine *machine;
  uint64_t pid_namespace;
};

static inline struct launch_place launch_place_of(const struct source *source) {
  return (struct launch_place){source->run, source->machine, source->header.pid_namespace};
}

/* How a launcher's command ended. NULL if its file does not say. */
const struct ending *command_ending(const struct source *launcher);

/* An unclosed process is one of these two. */
static inline bool process_ended_abruptly(const struct process *process) {
  return process->state == STATE_UNCLOSED && process->latest->life == LIFE_OVER;
}

static inline bool process_is_out_of_sight(const struct process *process) {
  return process->state == STATE_UNCLOSED && process->latest->life != LIFE_OVER;
}
