/* The subcommands, and running one. */
#pragma once

#include "support/invocation.h"

extern const struct subcommand run_command, report_command, merge_command, events_command,
    export_command, env_command, doctor_command, pause_command, resume_command, top_command,
    kernel_command, diff_command, counters_command, system_command, rcprof_command;

/* Parses `words`, which end with NULL, and runs the subcommand. Returns the exit status. */
int subcommand_run(const struct subcommand *subcommand, char **words);

/* Its steps, for running one from another. Each is false after a usage error. The second adds the
 * variables and the flags to what `settings` has from files. */
bool invocation_parse(struct invocation *invocation, char **words);
bool invocation_apply_options(struct invocation *invocation);

/* Says what ./gputap.conf set, and what of it was ignored, where no summary will. */
void mention_local_settings(const struct settings *settings);
