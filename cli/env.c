#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/features.h"
#include "base/os/paths.h"
#include "cli/command.h"
#include "cli/env/formats.h"
#include "cli/variables.h"
#include "options/output_name.h"
#include "support/index.h"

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

/* What the options name, while it is being carried over to where the program runs. */
struct relocation {
  struct invocation *invocation;
  const struct env_format *format;
  struct deployment deployment;
  struct index paths;
};

static void add_mount(struct relocation *relocation, struct mount mount) {
  mount.on_host = intern(&relocation->paths, mount.on_host);
  APPEND(relocation->deployment.mounts, mount);
}

/* The program may start in any directory. A container gets the part that has no placeholder. */
static int relocate_directory(struct relocation *relocation, enum option_id id, const char *given,
                              const char *inside) {
  OWNED char *pattern = absolute_pattern(given);
  if (!pattern) {
    say("cannot find the current directory: %s", strerror(errno));
    return EXIT_FAILURE;
  }
  OWNED char *fixed = must(strndup(pattern, fixed_length(pattern)));
  OWNED char *on_host = must(output_name_expand(fixed));
  OWNED char *moved = format_text("%s%s", inside, pattern + strlen(fixed));
  bool in_container = relocation->format->in_container;
  if (in_container && !*on_host)
    return usage_error(relocation->invocation,
                       "--%s must begin with a directory that can be mounted",
                       option_specs[id].name);
  if (*on_host)
    add_mount(relocation, (struct mount){on_host, inside, true});
  settings_set(&relocation->invocation->settings, id, in_container ? moved : pattern, "");
  return EXIT_SUCCESS;
}

/* A path that is not on this host is the image's. CUPTI needs the libraries beside it. */
static void relocate_cupti(struct relocation *relocation, const char *given) {
  struct settings *settings = &relocation->invocation->settings;
  OWNED char *path = strchr(given, '/') ? os_real_path(given) : NULL;
  if (!path || (!relocation->format->in_container && os_is_absolute(given)))
    return;
  OWNED char *directory = must(strndup(path, (size_t)(base_name(path) - path)));
  OWNED char *moved = format_text(CONTAINER_CUPTI "/%s", base_name(path));
  if (relocation->format->in_container)
    add_mount(relocation, (struct mount){directory, CONTAINER_CUPTI, false});
  settings_set(settings, OPTION_CUPTI, relocation->format->in_container ? moved : path, "");
}

static int relocate(struct relocation *relocation) {
  const struct settings *settings = &relocation->invocation->settings;
  const char *output = settings->values[OPTION_OUTPUT].text;
  const char *spool = settings->values[OPTION_SPOOL].text;
  const char *cupti = settings->values[OPTION_CUPTI].text;
  int status = relocate_directory(relocation, OPTION_OUTPUT, output ? output : DEFAULT_OUTPUT,
                                  CONTAINER_RESULTS);
  if (!status && spool)
    status = relocate_directory(relocation, OPTION_SPOOL, spool, CONTAINER_SPOOL);
  if (!status && cupti)
    relocate_cupti(relocation, cupti);
  return status;
}

static int print_deployment(struct relocation *relocation) {
  const struct env_format *format = relocation->format;
  struct settings *settings = &relocation->invocation->settings;
  OWNED char *prefix = installation_prefix();
  if (format->as_another_user && !settings->values[OPTION_READABLE_BY].text)
    settings_set(settings, OPTION_READABLE_BY, "owner", "");
  struct recording_environment environment =
      recording_environment(settings, settings->values[OPTION_OUTPUT].text,
                            flag_value(relocation->invocation, "replace-injection"),
                            format->in_container ? CONTAINER_PREFIX : NULL);
  struct deployment deployment = relocation->deployment;
  deployment.environment = &environment;
  deployment.prefix = or_unknown(prefix);
  deployment.format = format->name;
  if (!environment.collectors)
    environment.error =
        format_text("no collector for these APIs is installed under %s", deployment.prefix);
  bool usable = !environment.error;
  recording_environment_mention_taken(&environment);
  if (usable)
    format->print(&deployment);
  else
    say("%s", environment.error);
  recording_environment_free(&environment);
  return usable ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int env(struct invocation *invocation) {
  const char *names[ENV_FORMAT_COUNT + 1] = {0};
  size_t format = BY_SYSTEM(FORMAT_SH, FORMAT_CMD);
  for (size_t at = 0; at < ENV_FORMAT_COUNT; at++)
    names[at] = env_formats[at].name;
  if (!flag_choice(invocation, "format", names, &format))
    return STATUS_USAGE;
  if (format > FORMAT_POWERSHELL && os_refusal_of(FEATURE_CONTAINERS))
    return usage_error(invocation, "--format %s: %s", names[format],
                       os_refusal_of(FEATURE_CONTAINERS));
  if (invocation->operands.count)
    return usage_error(invocation, "unexpected '%s'; name the directory with -o",
                       invocation->operands.items[0]);
  mention_local_settings(&invocation->settings);
  struct relocation relocation = {.invocation = invocation, .format = &env_formats[format]};
  int status = relocate(&relocation);
  if (!status)
    status = print_deployment(&relocation);
  free(relocation.deployment.mounts.items);
  index_free(&relocation.paths);
  return status;
}

static const struct flag flags[] = {
    {"format", 0,
     BY_SYSTEM("sh|cmd|powershell|docker|podman|apptainer|systemd|k8s", "cmd|powershell|sh"),
     "what to write it for"},
    REPLACE_INJECTION_FLAG,
    {0}};

const struct subcommand env_command = {
    .name = "env",
    .summary = "print what turns recording on in a shell" BY_SYSTEM(", container or service", ""),
    .usage = "[-o DIR] [OPTION...]",
    .description =
        "Prints the variables with which programs record themselves, without `gputap run`.\n"
        "Results go to DIR, by default ./" DEFAULT_OUTPUT ".",
    .examples = BY_SYSTEM("  eval \"$(gputap env -o results)\"; ./solver; gputap report results\n"
                          "  docker run $(gputap env --format docker -o results) IMAGE\n",
                          "  gputap env -o results > record.cmd && call record.cmd\n"
                          "  gputap env --format powershell -o results | Invoke-Expression\n"),
    .flags = flags,
    .takes_recording_options = true,
    .usage_status = STATUS_USAGE,
    .run = env,
};
