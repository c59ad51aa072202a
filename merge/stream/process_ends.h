/* When what a process left open, a range or a call, was cut off. */
#pragma once

#include "merge/profile.h"

/* A new array, by process number. A process that may still be running lasts as long as its run. */
int64_t *process_ends(const struct profile *profile);
/* The process's end, or that of the source's program if an exec replaced it. */
int64_t program_end(const struct source *source, int64_t process_end);
