/* Help and manual pages, from the subcommands' own tables. */
#pragma once

#include "cli/command.h"

#include <stdio.h>

/* Ends with NULL. */
extern const struct subcommand *const subcommands[];

void print_overview(FILE *out);
void print_help(const struct subcommand *subcommand);
/* In roff. NULL gives the page for gputap itself. */
void print_manual(const struct subcommand *subcommand);
