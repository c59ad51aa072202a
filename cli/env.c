#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/paths.h"
#include "cli/command.h"
#include "cli/env/formats.h"
#include "cli/variables.h"
#include "options/output_name.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Each program expands it for itself. A variable at its start may hold an absolute path. */
static char *absolute_pattern(const char *pattern) {
  if (os_is_absolute(pattern) || starts_with(pattern, "%q{"))
    return format_text("%s", pattern);
  OWNED char *here = os_current_directory();
  OWNED char *literal = here ? escape_percent_signs(here) : NULL;
  return here ? format_text("%s%s%s", literal, ends_with(here, "/") ? "" : "/",
                            pattern + (starts_with(pattern, "./") ? 2 : 0))
              : NULL;
}

/* The length of the leading directories that have no placeholder. */
static size_t fixed_length(const char *pattern) {
  const char *at = pattern;
  while ((at = strchr(at, '%')) && at[1] == '%')
    at += 2;
  const char *slash =
      at ? memrchr(pattern, '/', (size_t)(at - pattern)) : pattern + strlen(pattern);
  return slash ? (size_t)(slash - pattern) : 0;
}

static int print_as(const struct env_format *format, struct invocation *invocation,
                    const char *output) {
  struct settings *settings = &invocation->settings;
  OWNED char *fixed = must(strndup(output, fixed_length(output)));
  OWNED char *results = must(output_name_expand(fixed));
  OWNED char *inside = format_text(CONTAINER_RESULTS "%s", output + strlen(fixed));
  OWNED char *prefix = installation_prefix();
  if (format->in_container && !*results)
    return usage_error(invocation, "-o must begin with a directory that can be mounted");
  if (format->as_another_user && !settings->values[OPTION_READABLE_BY].text)
    settings_set(settings, OPTION_READABLE_BY, "owner", "");
  struct recording_environment environment = recording_environment(
      settings, format->in_container ? inside : output, flag_value(invocation, "replace-injection"),
      format->in_container ? CONTAINER_PREFIX : NULL);
  bool usable = !environment.error;
  recording_environment_mention_taken(&environment);
  if (usable)
    format->print(&(struct deployment){&environment, or_unknown(prefix), results, format->name});
  else
    say("%s", environment.error);
  recording_environment_free(&environment);
  return usable ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int env(struct invocation *invocation) {
  const char *names[ENV_FORMAT_COUNT + 1] = {0};
  size_t format = 0;
  for (size_t at = 0; at < ENV_FORMAT_COUNT; at++)
    names[at] = env_formats[at].name;
  if (!flag_choice(invocation, "format", names, &format))
    return STATUS_USAGE;
  if (invocation->operands.count)
    return usage_error(invocation, "unexpected '%s'; name the directory with -o",
                       invocation->operands.items[0]);
  const char *chosen = invocation->settings.values[OPTION_OUTPUT].text;
  OWNED char *output = absolute_pattern(chosen ? chosen : DEFAULT_OUTPUT);
  if (!output) {
    say("cannot find the current directory: %s", strerror(errno));
    return EXIT_FAILURE;
  }
  mention_local_settings(&invocation->settings);
  return print_as(&env_formats[format], invocation, output);
}

static const struct flag flags[] = {
    {"format", 0, "sh|docker|podman|apptainer|systemd|k8s", "what to write it for"},
    REPLACE_INJECTION_FLAG,
    {0}};

const struct subcommand env_command = {
    .name = "env",
    .summary = "print what turns recording on in a shell, container or service",
    .usage = "[-o DIR] [OPTION...]",
    .description =
        "Prints the variables with which programs record themselves, without `gputap run`.\n"
        "Results go to DIR, by default ./" DEFAULT_OUTPUT ".",
    .examples = "  eval \"$(gputap env -o results)\"; ./solver; gputap report results\n"
                "  docker run $(gputap env --format docker -o results) IMAGE\n",
    .flags = flags,
    .takes_recording_options = true,
    .usage_status = STATUS_USAGE,
    .run = env,
};
