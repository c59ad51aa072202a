#include "base/files.h"
#include "cli/launch/destination.h"
#include "cli/launch/investigate.h"
#include "cli/launch/journal.h"
#include "cli/launch/loader_choice.h"
#include "cli/launch/spooling.h"
#include "cli/reading.h"
#include "format/errors.h"
#include "recorder/clock.h"
#include "report/summary.h"
#include "support/units.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

enum { ROWS_SHOWN = 10 };

struct launch {
  struct invocation *invocation;
  enum grouping grouping;
  char **arguments;
  char *loader;
  char *absolute_directory;
  struct destination destination;
  struct spooling spooling;
  struct strings inputs;
  struct recording_environment environment;
  struct program program;
  struct supervision supervision;
  struct diagnoses diagnoses;
};

static void print_refusal(const struct diagnoses *diagnoses) {
  struct terminal terminal = terminal_for(stderr);
  say("the command was not started");
  write_diagnoses(&terminal, diagnoses);
}

static bool open_results(struct launch *launch) {
  struct settings *settings = &launch->invocation->settings;
  launch->destination =
      destination_choose(settings->values[OPTION_OUTPUT].text, launch->arguments[0]);
  strings_add(&launch->inputs, launch->destination.directory);
  const char *absolute = launch->absolute_directory = absolute_path(launch->destination.directory);
  int error = errno;
  if (absolute) {
    /* Expanded once, here, so that the whole run is in one directory. */
    OWNED char *literal = escape_percent_signs(absolute);
    settings_set(settings, OPTION_OUTPUT, literal, "the output directory");
    error = journal_open(settings, launch->destination.run, launch->arguments);
  }
  const char *at_fault = absolute ? absolute : launch->destination.directory;
  if (!error && settings->values[OPTION_SPOOL].text) {
    error = spooling_start(&launch->spooling, settings, absolute, launch->destination.run);
    at_fault = launch->spooling.directory;
  }
  if (error) {
    DIAGNOSE(&launch->diagnoses, OUTPUT_UNWRITABLE, at_fault, storage_error_text(error));
    print_refusal(&launch->diagnoses);
  }
  return !error;
}

static bool set_environment(struct launch *launch) {
  const struct settings *settings = &launch->invocation->settings;
  const char *output = settings->values[OPTION_OUTPUT].text;
  launch->environment = recording_environment(
      settings, output, flag_value(launch->invocation, "replace-injection"), NULL);
  if (launch->environment.error) {
    say("%s", launch->environment.error);
    return false;
  }
  recording_environment_mention_taken(&launch->environment);
  FOR_EACH (assignment, launch->environment.assignments)
    setenv(assignment->name, assignment->value, 1);
  if (launch->spooling.directory) {
    OWNED char *literal = escape_percent_signs(launch->spooling.directory);
    setenv(option_specs[OPTION_OUTPUT].variable, literal, 1);
    setenv(option_specs[OPTION_SPOOL].variable, literal, 1);
  }
  /* Every setting is in a variable now. A child in another directory must not find others. */
  setenv(CONFIG_VARIABLE, "/dev/null", 1);
  setenv(RUN_ID_VARIABLE, launch->destination.run, 1);
  setenv(RUN_START_VARIABLE, as_plain(now_ns(CLOCK_REALTIME)).text, 1);
  return !launch->loader ||
         loader_put_first(launch->loader, launch->absolute_directory, launch->destination.run);
}

static bool is_rank(const struct launch *launch) {
  return *launch->destination.job.id;
}

static void find_causes(struct launch *launch, struct watch *watch) {
  struct profile profile = {0};
  struct investigation investigation = {&launch->invocation->operands,
                                        &launch->invocation->settings,
                                        &launch->environment,
                                        launch->loader,
                                        &launch->supervision,
                                        watch,
                                        &profile,
                                        &launch->diagnoses};
  if (is_rank(launch))
    investigate_rank(&investigation);
  else if (profile_open(&profile, &launch->inputs, launch->destination.run))
    investigate(&investigation);
  profile_close(&profile);
}

/* Returns the status to exit with. */
static int run_program(struct launch *launch) {
  struct watch watch;
  watch_start(&watch);
  uint64_t start = clock_ticks();
  int status = STATUS_OWN_FAILURE;
  if (!supervise(&launch->program, launch->arguments, &watch, &launch->supervision)) {
    say("cannot start a process: %s", strerror(errno));
  } else if (launch->supervision.exec_error) {
    status = program_explain_failure(&launch->program, launch->supervision.exec_error,
                                     &launch->diagnoses);
  } else {
    int ended = launch->supervision.command.wait_status;
    status = WIFSIGNALED(ended) ? STATUS_SIGNAL_BASE + WTERMSIG(ended) : WEXITSTATUS(ended);
    journal_add_endings(&launch->supervision, (struct span){start, clock_ticks() - start});
    spooling_finish(&launch->spooling, launch->supervision.survivors);
    find_causes(launch, &watch);
  }
  watch_free(&watch);
  return status;
}

static uint64_t passes_needed(const struct launch *launch) {
  struct profile profile;
  uint64_t passes = 1;
  profile_open(&profile, &launch->inputs, launch->destination.run);
  FOR_EACH (source, profile.sources)
    FOR_EACH (note, (*source)->notes)
      if (strcmp(note->name, GTAP_NOTE_COUNTER_PASSES) == 0)
        passes = MAX(passes, strtoull(note->text, NULL, 10));
  profile_close(&profile);
  return passes;
}

/* The first pass finds out which GPU the program uses, and so how many there are. */
static int run_each_pass(struct launch *launch) {
  int status = 0;
  for (uint64_t pass = 0, passes = 1; !status && pass < passes; pass++) {
    if (pass)
      say("running it again, for pass %s of %s", as_plain(pass + 1).text, as_plain(passes).text);
    setenv(option_specs[OPTION_COUNTER_PASS].variable, as_plain(pass).text, 1);
    free(launch->supervision.killed_orphans.items);
    status = run_program(launch);
    passes = pass ? passes : passes_needed(launch);
  }
  return status;
}

static void print_next_step(const struct launch *launch, const struct terminal *terminal,
                            bool among_others) {
  OWNED char *directory = shell_word(launch->destination.directory);
  OWNED char *line = format_text(
      "%s   Next: `gputap report %s%s%s%s`", directory, *directory == '-' ? "./" : "", directory,
      among_others ? " --run " : "", among_others ? launch->destination.run : "");
  terminal_write(terminal, STYLE_BOLD, "Results: ");
  terminal_paragraph(terminal, strlen("Results: "), line);
}

/* Prints the summary. Returns whether any kernel was timed. */
static bool summarise(const struct launch *launch, bool quiet) {
  struct terminal terminal = terminal_for(stderr);
  struct profile profile;
  bool timed = false;
  if (profile_open(&profile, &launch->inputs, launch->destination.run)) {
    struct summary summary;
    summary_compute(&summary, &profile, launch->grouping);
    timed = summary.totals.launches[OUTCOME_TIMED];
    if (quiet) {
      write_diagnoses(&terminal, &summary.diagnoses);
    } else {
      write_text(&terminal, &summary, ROWS_SHOWN);
      fputc('\n', stderr);
      print_next_step(launch, &terminal, profile.other_runs.count);
    }
    summary_free(&summary);
  } else {
    say("the results cannot be read back: %s", profile.error);
  }
  profile_close(&profile);
  return timed;
}

static int conclude(const struct launch *launch, int status) {
  bool quiet = flag_value(launch->invocation, "quiet");
  journal_add_diagnoses(&launch->diagnoses);
  if (!launch->supervision.command.pid || launch->supervision.exec_error) {
    print_refusal(&launch->diagnoses);
  } else if (is_rank(launch)) {
    /* Ranks never wait for each other, so none of them has the whole profile. */
    struct terminal terminal = terminal_for(stderr);
    if (!launch->destination.job.rank)
      write_diagnoses(&terminal, &launch->diagnoses);
    if (!quiet && !launch->destination.job.rank)
      print_next_step(launch, &terminal, false);
  } else if (launch->supervision.command.pid > 0 && !summarise(launch, quiet) && !status &&
             flag_value(launch->invocation, "require-kernels")) {
    say("no kernel was timed, and --require-kernels was given");
    return EXIT_FAILURE;
  }
  return status;
}

/* The summary tells of these too. But there may be none, and what was ignored cannot wait for it.
 */
static void mention_settings(const struct launch *launch) {
  const struct settings *settings = &launch->invocation->settings;
  bool is_due =
      settings->local.ignored || settings->local.unread || flag_value(launch->invocation, "quiet");
  if (is_rank(launch) ? !launch->destination.job.rank : is_due)
    mention_local_settings(settings);
}

static int launch_and_report(struct launch *launch) {
  const char *loader = flag_value(launch->invocation, "opencl-loader");
  if ((loader && !(launch->loader = loader_resolve(loader))) || !open_results(launch) ||
      !set_environment(launch))
    return STATUS_OWN_FAILURE;
  mention_settings(launch);
  int status = program_resolve(launch->arguments[0], &launch->program, &launch->diagnoses);
  if (!status)
    status = flag_value(launch->invocation, "replay") ? run_each_pass(launch) : run_program(launch);
  spooling_finish(&launch->spooling, false);
  return conclude(launch, status);
}

static int run(struct invocation *invocation) {
  struct launch launch = {.invocation = invocation};
  struct strings *command = &invocation->operands;
  out_of_memory_status = STATUS_OWN_FAILURE;
  if (!command->count)
    return usage_error(invocation, "name the command to profile");
  if (flag_value(invocation, "replay") &&
      (!invocation->settings.values[OPTION_COUNTERS].text ||
       invocation->settings.values[OPTION_SPOOL].text || *job_from_environment().id))
    return usage_error(invocation, "--replay needs --counters, and cannot go with --spool or "
                                   "inside a parallel job; there, use --counter-pass");
  if (!grouping_from_flag(invocation, &launch.grouping))
    return STATUS_OWN_FAILURE;
  launch.arguments = memcpy(must(calloc(command->count + 1, sizeof(char *))), command->items,
                            command->count * sizeof(char *));

  int status = launch_and_report(&launch);
  diagnoses_free(&launch.diagnoses);
  recording_environment_free(&launch.environment);
  strings_free(&launch.inputs);
  free(launch.supervision.killed_orphans.items);
  free(launch.destination.directory);
  free(launch.program.path);
  free(launch.loader);
  free(launch.spooling.directory);
  free(launch.absolute_directory);
  free(launch.arguments);
  /* A shell leaves a loop on Ctrl-C only if its child died of it. It still shows 130. */
  if (launch.supervision.interrupted_by_keyboard &&
      WIFSIGNALED(launch.supervision.command.wait_status) && status == STATUS_SIGNAL_BASE + SIGINT)
    raise(SIGINT);
  return status;
}

static const struct flag flags[] = {
    BY_FLAG,
    {"quiet", 'q', NULL, "print diagnoses only, and no summary"},
    {"require-kernels", 0, NULL, "exit 1, not 0, if no kernel was timed"},
    {"replay", 0, NULL, "run COMMAND again for each pass that AMD's counters need"},
    {"opencl-loader", 0, "system|PATH", "use an OpenCL loader that supports layers"},
    REPLACE_INJECTION_FLAG,
    {0},
};

const struct subcommand run_command = {
    .name = "run",
    .summary = "profile a command and print a summary",
    .usage = "[-o DIR] [OPTION...] [--] COMMAND...",
    .description =
        "Runs COMMAND as a shell would, records it and its children, and prints a summary\n"
        "on standard error. Exits as the command did; with 127 if it was not found, 126 if\n"
        "it cannot be run, and 125 if gputap failed before starting it.",
    .examples = "  gputap run -- ./solver input.dat\n"
                "  gputap run -o results --kernels 'gemm*' --launch-skip 100 -- python3 train.py\n",
    .flags = flags,
    .takes_recording_options = true,
    .runs_a_command = true,
    .usage_status = STATUS_OWN_FAILURE,
    .run = run,
};
