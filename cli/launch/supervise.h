/* Starts the command, passes signals on to it, and waits for it. */
#pragma once

#include "base/os/spawn.h"
#include "cli/launch/program.h"
#include "cli/launch/sampling/sampler.h"
#include "cli/launch/watch.h"

struct ended_process {
  uint32_t pid;
  struct process_ending ending;
  uint64_t seen_ticks; /* when the launcher learnt of it */
};

struct ended_processes {
  struct ended_process *items;
  size_t count;
  size_t capacity;
};

struct living_process {
  uint32_t pid;
  uint64_t start_time;
};

/* What may have ended the command, apart from the command itself. */
struct outside_causes {
  int sent_signal; /* that came to the launcher; or 0 */
  char sender[64];
  uint64_t sent_before_ns;
  uint64_t time_limit_ns; /* of a `timeout` that ran out; or 0 */
  uint64_t memory_kills;  /* may be GTAP_UNKNOWN */
  uint64_t cpu_limit_ns;  /* a hard one that a process has just used up; or 0 */
  bool reader_gone;       /* of its standard output or error */
};

struct supervision {
  int exec_error; /* if not 0, the command never started */
  struct ended_process command;
  struct outside_causes causes;
  struct ended_processes descendants; /* some of them */
  ARRAY(struct living_process) survivors;
  bool interrupted_by_keyboard;
};

/* `arguments` ends with NULL. Returns false, and sets errno, if no process could be made. */
bool supervise(const struct program *program, char *const *arguments,
               const struct sampling_plan *plan, struct watch *watch, struct supervision *result);

static inline void supervision_free(struct supervision *supervision) {
  free(supervision->descendants.items);
  free(supervision->survivors.items);
  *supervision = (struct supervision){0};
}
