/* Starts the command, passes signals on to it, and waits for it. */
#pragma once

#include "cli/launch/program.h"
#include "cli/launch/watch.h"

struct process_end {
  pid_t pid;
  int wait_status;
};

struct supervision {
  int exec_error; /* if not 0, the command never started */
  struct process_end command;
  ARRAY(struct process_end) killed_orphans;
  size_t survivors;
  bool interrupted_by_keyboard;
};

/* `arguments` ends with NULL. Returns false, and sets errno, if no process could be made. */
bool supervise(const struct program *program, char *const *arguments, struct watch *watch,
               struct supervision *result);
