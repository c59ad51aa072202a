/* A subcommand, the command line that it was given, and its messages to the user. */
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
  struct strings values;    /* owns those of the flags */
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
  bool runs_a_command;   /* the first operand ends the flags */
  bool ends_with_a_name; /* the last operand is no path */
  int usage_status;
  /* For another syntax than gputap's own. Fills in the flags and operands, or says why not. */
  bool (*parse)(struct invocation *invocation, char **words);
  int (*run)(struct invocation *invocation);
};

void invocation_free(struct invocation *invocation);

/* Every flag of a subcommand, one by one: its own, --help, then the recording options and --config.
 * NULL at the end. */
const struct flag *flag_at(const struct subcommand *subcommand, size_t at);
const struct flag *recording_flag(enum option_id id);
bool is_recording_flag(const struct flag *flag);

/* The last value given for a flag; "" for one without a value; NULL if it was not given. */
const char *flag_value(const struct invocation *invocation, const char *name);

/* Sets `*index` to the flag's place in `choices`, if it was given. False after a usage error. */
bool flag_choice(const struct invocation *invocation, const char *name, const char *const *choices,
                 size_t *index);
/* The same for --format. Without that flag, the extension of -o may tell it. */
bool flag_format(const struct invocation *invocation, const char *const *choices, size_t *index);
/* The same for a count. */
bool flag_count(const struct invocation *invocation, const char *name, uint64_t *count);

/* Both print to standard error. The second returns the status to exit with. */
PRINTF_LIKE(1) void say(const char *format, ...);
PRINTF_LIKE(2) int usage_error(const struct invocation *invocation, const char *format, ...);
