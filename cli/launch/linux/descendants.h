/* The launcher's living descendants, as /proc shows them. */
#pragma once

#include "cli/launch/linux/followed.h"
#include "cli/launch/linux/stop_causes.h"

/* All that looks on while the command runs. */
struct observers {
  struct watch *watch;
  struct followed followed;
  struct stop_causes stop_causes;
};

struct pids {
  pid_t *items;
  size_t count;
  size_t capacity;
};

/* Parents come before their children. `root` is among them, unless it is this process. */
struct pids descendants_find(pid_t root, pid_t except);
void descendants_list_survivors(struct supervision *result);
/* Adds what can be seen of them now, but for the process `except`. */
void descendants_sample(struct observers *observers, pid_t root, pid_t except);
