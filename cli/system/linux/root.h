/* Files of the system that is being set up, which --root can put under a directory. Paths are as
 * that system sees them. Functions that return false have said why. */
#pragma once

#include "support/text.h"

/* `directory` is absolute, resolved, and empty for this machine. */
struct root {
  const char *directory;
};

/* NULL if there is no such file, or it cannot be read. */
char *root_read(struct root root, const char *path);
bool root_has(struct root root, const char *path);

/* Replaces a file in one step, and keeps its owner and mode. Adds the directories that it makes to
 * `made`, outermost first. */
bool root_write(struct root root, const char *path, const char *text, struct strings *made);
bool root_remove(struct root root, const char *path);
void root_remove_if_empty(struct root root, const char *directory);
