/* Finding and running other programs, with no shell in between. */
#pragma once

#include "base/os/spawn.h"
#include "support/text.h"

/* Searches PATH as a shell does: a file that may not be executed is the answer only if there is no
 * other. A new string, or NULL. */
char *search_path(const char *name);

/* On PATH, else the last match of the first pattern that has one. A new string, or NULL. */
char *tool_find(const char *name, const char *const *patterns);

/* os_run_helper, which adds what the program writes to `output`. */
int run_into_text(struct helper_program program, struct text *output,
                  struct process_ending *ending);

/* Both of its output streams, as a new string; and how it failed, if it did. `words` ends with
 * NULL. */
char *tool_output(const char *const *words);
