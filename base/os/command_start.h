/* Where the command begins. Not for collectors. */
#pragma once

#include <stdbool.h>

/* Readies the standard streams, and returns the command line's words in UTF-8, then NULL. */
char **os_start_command(char **arguments);

/* False if a pattern such as *.gtap reaches the command as it was typed. */
extern const bool os_shell_expands_patterns;
