/* rcprof's flags, and the ways of writing them that it took and gputap's own parser does not. */
#pragma once

#include "cli/command.h"

extern const struct subcommand rcprof_command;
extern const struct flag rcprof_flags[];

/* Whether main's `arguments` are `gputap rcprof ...`, or come through a link named rcprof. */
bool is_rcprof_call(char **arguments);
/* Runs such a call, and returns the exit status. */
int invoke_rcprof(char **arguments);

/* Says so of each flag that was given and cannot be honoured. */
void mention_unhonoured(const struct invocation *invocation);
