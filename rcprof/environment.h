/* The program's variables, from -E and -e. */
#pragma once

#include "rcprof/files/files.h"
#include "support/invocation.h"

/* False after saying which line of the file is wrong. */
bool read_environment(struct rcprof_session *session, const struct invocation *invocation);

/* Adds NAME=VALUE for each line of `text`, which it changes. Returns the number of the first line
 * that is wrong, with `*problem`; else 0. */
size_t parse_variables(char *text, struct strings *variables, const char **problem);
