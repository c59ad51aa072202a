/* Help and manual pages, from the subcommands' own tables. */
#pragma once

#include "support/invocation.h"

#include <stdio.h>

/* `subcommands` ends with NULL. */
void print_overview(FILE *out, const struct subcommand *const *subcommands);
void print_help(const struct subcommand *subcommand);
/* In roff. With no `subcommand`, the page for gputap itself. */
void print_manual(const struct subcommand *subcommand, const struct subcommand *const *subcommands);
