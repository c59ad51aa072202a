/* A private file that is written first, and takes its target's place once it is whole. There is one
 * at a time, and it is removed if a signal ends the command. */
#pragma once

#include "cli/output/target.h"

/* Returns a descriptor, and sets `*path` to a new string; or returns -1 and sets errno. */
int draft_create(const struct target *target, char **path);

/* The draft must still be open as `descriptor`. Returns 0 or an errno value. */
int draft_publish(int descriptor, const struct target *target);

/* Removes the draft, if it is still there. */
void draft_discard(void);
