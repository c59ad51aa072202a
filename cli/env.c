#include "base/files.h"
#include "cli/collectors.h"
#include "cli/command.h"
#include "recorder/output_name.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Each program expands it for itself. A variable at its start may hold an absolute path. */
static char *absolute_pattern(const char *pattern) {
  if (*pattern == '/' || starts_with(pattern, "%q{"))
    return format_text("%s", pattern);
  OWNED char *here = getcwd(NULL, 0);
  OWNED char *literal = here ? must(output_name_literal(here)) : NULL;
  return here ? format_text("%s%s%s", literal, ends_with(here, "/") ? "" : "/",
                            pattern + (starts_with(pattern, "./") ? 2 : 0))
              : NULL;
}

static int env(struct invocation *invocation) {
  if (invocation->operands.count)
    return usage_error(invocation, "unexpected '%s'; name the directory with -o",
                       invocation->operands.items[0]);
  const char *chosen = invocation->settings.values[OPTION_OUTPUT].text;
  OWNED char *output = absolute_pattern(chosen ? chosen : DEFAULT_OUTPUT);
  if (!output) {
    say("cannot find the current directory: %s", strerror(errno));
    return EXIT_FAILURE;
  }
  struct recording_environment environment = recording_environment(
      &invocation->settings, output, flag_value(invocation, "replace-injection"));
  bool usable = !environment.error;
  if (!usable)
    say("%s", environment.error);
  recording_environment_mention_taken(&environment);
  FOR_EACH (assignment, environment.assignments) {
    OWNED char *value = shell_word(assignment->value);
    if (usable)
      printf("export %s=%s\n", assignment->name, value);
  }
  recording_environment_free(&environment);
  return usable ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct flag flags[] = {REPLACE_INJECTION_FLAG, {0}};

const struct subcommand env_command = {
    .name = "env",
    .summary = "print shell lines that turn recording on",
    .usage = "[-o DIR] [OPTION...]",
    .description =
        "Prints the variables with which programs record themselves, without `gputap run`.\n"
        "Results go to DIR, by default ./" DEFAULT_OUTPUT ".",
    .examples = "  eval \"$(gputap env -o results)\"; ./solver; gputap report results\n",
    .flags = flags,
    .takes_recording_options = true,
    .usage_status = STATUS_USAGE,
    .run = env,
};
