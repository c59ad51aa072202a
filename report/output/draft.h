/* A private file that is written first, and takes its target's place once it is whole. There is one
 * at a time, and it is removed if a signal ends the command. */
#pragma once

#include "report/output/target.h"

#include <stdio.h>

/* Sets `*path` to the draft's, as a new string. A descriptor, a device or a pipe is opened itself,
 * and has no draft. Returns NULL and sets errno on failure. */
FILE *draft_open(const struct target *target, char **path);

/* Closes the stream, and puts the draft in place. Returns 0 or an errno value. */
int draft_commit(FILE *stream, const struct target *target);

/* Removes the draft, if it is still there. */
void draft_discard(void);
