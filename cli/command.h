/* A subcommand, and the command line that it was given. */
#pragma once

#include "options/settings.h"
#include "support/text.h"

enum { STATUS_USAGE = 2 };

struct flag {
  const char *name;
  char letter;
  const char *placeholder; /* NULL if it takes no value */
  const char *help;
};

struct invocation {
  const struct subcommand *subcommand;
  struct strings operands;
  ARRAY(struct given {
    const struct flag *flag;
    const char *value;
  })
  flags;
  struct settings settings; /* if the subcommand takes recording options */
};

struct subcommand {
  const char *name;
  const char *summary;
  const char *usage;
  const char *description;
  const char *examples;
  const struct flag *flags; /* ends with a zeroed one */
  bool takes_recording_options;
  bool runs_a_command; /* the first operand ends the flags */
  int usage_status;
  int (*run)(struct invocation *invocation);
};

extern const struct subcommand run_command, report_command, merge_command, events_command,
    export_command, env_command, doctor_command, pause_command, resume_command, top_command,
    kernel_command, diff_command, counters_command, system_command;

/* Parses `arguments`, which end with NULL, and runs the subcommand. Returns the exit status. Unless
 * it is NULL, `files` has the settings files already read, and is taken over. */
int invoke(const struct subcommand *subcommand, char **arguments, const struct settings *files);

/* Says what ./gputap.conf set, and what of it was ignored, where no summary will. */
void mention_local_settings(const struct settings *settings);

/* Every flag of a subcommand, one by one: its own, then the recording options. NULL at the end. */
const struct flag *flag_at(const struct subcommand *subcommand, size_t at);
bool is_first_recording_flag(const struct flag *flag);

/* The last value given for a flag; "" for one without a value; NULL if it was not given. */
const char *flag_value(const struct invocation *invocation, const char *name);

/* Sets `*index` to the flag's place in `choices`, if it was given. False after a usage error. */
bool flag_choice(const struct invocation *invocation, const char *name, const char *const *choices,
                 size_t *index);

/* Both print to standard error. The second returns the status to exit with. */
PRINTF_LIKE(1) void say(const char *format, ...);
PRINTF_LIKE(2) int usage_error(const struct invocation *invocation, const char *format, ...);
