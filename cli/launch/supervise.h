/* Starts the command, passes signals on to it, and waits for it. */
#pragma once

#include "base/os/spawn.h"
#include "cli/launch/program.h"
#include "cli/launch/watch.h"

struct ended_process {
  uint32_t pid;
  struct process_ending ending;
};

struct supervision {
  int exec_error; /* if not 0, the command never started */
  struct ended_process command;
  ARRAY(struct ended_process) killed_orphans;
  size_t survivors;
  bool interrupted_by_keyboard;
};

/* `arguments` ends with NULL. Returns false, and sets errno, if no process could be made. */
bool supervise(const struct program *program, char *const *arguments, struct watch *watch,
               struct supervision *result);
