#include "cli/run.h"

#include "base/files.h"
#include "base/os/clocks.h"
#include "base/os/environment.h"
#include "base/os/features.h"
#include "base/os/paths.h"
#include "base/os/processes.h"
#include "cli/launch/destination.h"
#include "cli/launch/investigate.h"
#include "cli/launch/kept_symbols.h"
#include "cli/launch/launcher_file.h"
#include "cli/launch/spooling.h"
#include "cli/reading.h"
#include "cli/runtimes/opencl/loader_choice.h"
#include "format/errors.h"
#include "recorder/clock.h"
#include "recorder/recorder.h"
#include "report/summary.h"
#include "support/quoting.h"
#include "support/units.h"

#include <errno.h>
#include <signal.h>

struct launcher {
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

static bool open_results(struct launcher *launcher) {
  struct settings *settings = &launcher->invocation->settings;
  launcher->destination =
      destination_choose(settings->values[OPTION_OUTPUT].text, launcher->arguments[0]);
  strings_add(&launcher->inputs, launcher->destination.directory);
  const char *absolute = launcher->absolute_directory =
      os_absolute_path(launcher->destination.directory);
  int error = errno;
  if (absolute) {
    /* Expanded once, here, so that the whole run is in one directory. */
    OWNED char *literal = escape_percent_signs(absolute);
    settings_set(settings, OPTION_OUTPUT, literal, "the output directory");
    error = launcher_file_open(settings, launcher->destination.run, launcher->arguments);
  }
  const char *at_fault = absolute ? absolute : launcher->destination.directory;
  if (!error && settings->values[OPTION_SPOOL].text) {
    error = spooling_start(&launcher->spooling, settings, absolute, launcher->destination.run);
    at_fault = launcher->spooling.directory;
  }
  if (error) {
    DIAGNOSE(&launcher->diagnoses, OUTPUT_UNWRITABLE, at_fault, storage_error_text(error));
    print_refusal(&launcher->diagnoses);
  }
  return !error;
}

static bool set_environment(struct launcher *launcher) {
  const struct settings *settings = &launcher->invocation->settings;
  const char *output = settings->values[OPTION_OUTPUT].text;
  strays_tell_outer_launcher(launcher->absolute_directory, launcher->destination.run);
  launcher->environment = recording_environment(
      settings, output, flag_value(launcher->invocation, "replace-injection"), NULL);
  if (launcher->environment.error) {
    say("%s", launcher->environment.error);
    return false;
  }
  recording_environment_mention_taken(&launcher->environment);
  FOR_EACH (assignment, launcher->environment.assignments)
    os_set_variable(assignment->name, assignment->value);
  if (launcher->spooling.directory) {
    OWNED char *literal = escape_percent_signs(launcher->spooling.directory);
    os_set_variable(option_specs[OPTION_OUTPUT].variable, literal);
    os_set_variable(option_specs[OPTION_SPOOL].variable, literal);
  }
  /* Every setting is in a variable now. A child in another directory must not find others. */
  os_set_variable(CONFIG_VARIABLE, OS_NULL_DEVICE);
  os_set_variable(RUN_ID_VARIABLE, launcher->destination.run);
  os_set_variable(RUN_START_VARIABLE, as_plain(os_wall_ns()).text);
  return !launcher->loader || loader_put_first(launcher->loader, launcher->absolute_directory,
                                               launcher->destination.run);
}

static bool is_rank(const struct launcher *launcher) {
  return *launcher->destination.job.id;
}

static void find_causes(struct launcher *launcher, struct watch *watch) {
  OWNED char *spool =
      launcher->spooling.directory ? must(strdup(launcher->spooling.directory)) : NULL;
  struct inner_runs inner_runs =
      inner_runs_take(spool ? spool : launcher->absolute_directory, launcher->destination.run);
  spooling_finish(&launcher->spooling, launcher->supervision.survivors.count);
  struct profile profile = {0};
  struct investigation investigation = {.settings = &launcher->invocation->settings,
                                        .output = launcher->absolute_directory,
                                        .spool = spool,
                                        .chosen_loader = launcher->loader,
                                        .profile = is_rank(launcher) ? NULL : &profile,
                                        .diagnoses = &launcher->diagnoses};
  struct finished_run run = {&launcher->invocation->operands, &launcher->environment,
                             &launcher->supervision, watch, &inner_runs};
  if (is_rank(launcher) || profile_open(&profile, &launcher->inputs, launcher->destination.run))
    investigate(investigation, &run);
  profile_close(&profile);
  inner_runs_free(&inner_runs);
}

/* Returns whether there is a file to write to. */
static bool restore_own_file(const struct launcher *launcher) {
  if (!launcher_file_is_gone())
    return true;
  recorder_stop();
  return !launcher_file_open(&launcher->invocation->settings, launcher->destination.run,
                             launcher->arguments);
}

/* Returns the status to exit with. */
static int run_program(struct launcher *launcher) {
  struct watch watch = {0};
  uint64_t start = clock_ticks();
  int status = STATUS_OWN_FAILURE;
  const char *spool = launcher->spooling.directory;
  struct sampling_plan plan = {.settings = &launcher->invocation->settings,
                               .root = os_process_id(),
                               .run = launcher->destination.run,
                               .arguments = launcher->arguments,
                               .output = launcher->absolute_directory,
                               .collectors = spool ? spool : launcher->absolute_directory};
  if (!supervise(&launcher->program, launcher->arguments, &plan, &watch, &launcher->supervision)) {
    say("cannot start a process: %s", strerror(errno));
  } else if (launcher->supervision.exec_error) {
    status = program_explain_failure(&launcher->program, launcher->supervision.exec_error,
                                     &launcher->diagnoses);
  } else {
    struct process_ending ending = launcher->supervision.command.ending;
    status = ending.signal && !ending.status ? STATUS_SIGNAL_BASE + ending.signal : ending.status;
    struct span span = {start, clock_ticks() - start};
    if (restore_own_file(launcher))
      launcher_file_add_endings(&launcher->supervision, span);
    find_causes(launcher, &watch);
  }
  watch_free(&watch);
  return status;
}

static uint64_t passes_needed(const struct launcher *launcher) {
  struct profile profile;
  uint64_t passes = 1;
  profile_open(&profile, &launcher->inputs, launcher->destination.run);
  FOR_EACH (source, profile.sources)
    FOR_EACH (note, (*source)->notes)
      if (strcmp(note->name, GTAP_NOTE_COUNTER_PASSES) == 0)
        passes = MAX(passes, strtoull(note->text, NULL, 10));
  profile_close(&profile);
  return passes;
}

/* The first pass finds out which GPU the program uses, and so how many there are. */
static int run_each_pass(struct launcher *launcher) {
  int status = 0;
  for (uint64_t pass = 0, passes = 1; !status && pass < passes; pass++) {
    if (pass)
      say("running it again, for pass %s of %s", as_plain(pass + 1).text, as_plain(passes).text);
    os_set_variable(option_specs[OPTION_COUNTER_PASS].variable, as_plain(pass).text);
    supervision_free(&launcher->supervision);
    status = run_program(launcher);
    passes = pass ? passes : passes_needed(launcher);
  }
  return status;
}

static void print_next_step(const struct launcher *launcher, const struct terminal *terminal,
                            bool among_others) {
  OWNED char *directory = shell_word(launcher->destination.directory);
  OWNED char *line = format_text(
      "%s   Next: `gputap report %s%s%s%s`", directory, *directory == '-' ? "./" : "", directory,
      among_others ? " --run " : "", among_others ? launcher->destination.run : "");
  terminal_write(terminal, STYLE_BOLD, "Results: ");
  terminal_paragraph(terminal, strlen("Results: "), line);
}

/* Prints the summary. Returns whether any kernel was timed. */
static bool summarise(const struct launcher *launcher, bool quiet) {
  struct terminal terminal = terminal_for(stderr);
  struct profile profile;
  bool timed = false;
  if (profile_open(&profile, &launcher->inputs, launcher->destination.run)) {
    struct summary summary;
    struct query query = default_query();
    query.grouping = launcher->grouping;
    keep_symbols(&profile, &launcher->invocation->settings);
    summary_compute(&summary, &profile, &query);
    timed = summary.totals->launches[OUTCOME_TIMED];
    if (quiet) {
      write_diagnoses(&terminal, &summary.diagnoses);
    } else {
      write_brief(&terminal, &summary);
      fputc('\n', stderr);
      print_next_step(launcher, &terminal, profile.other_runs.count);
    }
    summary_free(&summary);
  } else {
    say("the results cannot be read back: %s", profile.error);
  }
  profile_close(&profile);
  return timed;
}

static int conclude(const struct launcher *launcher, int status) {
  bool quiet = flag_value(launcher->invocation, "quiet");
  launcher_file_add_diagnoses(&launcher->diagnoses);
  if (!launcher->supervision.command.pid || launcher->supervision.exec_error) {
    print_refusal(&launcher->diagnoses);
  } else if (is_rank(launcher)) {
    /* Ranks never wait for each other, so none of them has the whole profile. */
    keep_symbols_of_rank(launcher->absolute_directory, &launcher->invocation->settings);
    struct terminal terminal = terminal_for(stderr);
    if (!launcher->destination.job.rank)
      write_diagnoses(&terminal, &launcher->diagnoses);
    if (!quiet && !launcher->destination.job.rank)
      print_next_step(launcher, &terminal, false);
  } else if (!summarise(launcher, quiet) && !status &&
             flag_value(launcher->invocation, "require-kernels")) {
    say("no kernel was timed, and --require-kernels was given");
    return EXIT_FAILURE;
  }
  return status;
}

/* The summary tells of these too. But there may be none, and what was ignored cannot wait for it.
 */
static void mention_settings(const struct launcher *launcher) {
  const struct settings *settings = &launcher->invocation->settings;
  bool is_due = settings->local.ignored || settings->local.unread ||
                flag_value(launcher->invocation, "quiet");
  if (is_rank(launcher) ? !launcher->destination.job.rank : is_due)
    mention_local_settings(settings);
}

static int launch_and_report(struct launcher *launcher) {
  const char *loader = flag_value(launcher->invocation, "opencl-loader");
  if ((loader && !(launcher->loader = loader_resolve(loader))) || !open_results(launcher) ||
      !set_environment(launcher))
    return STATUS_OWN_FAILURE;
  mention_settings(launcher);
  int status = program_resolve(launcher->arguments[0], &launcher->program, &launcher->diagnoses);
  if (!status)
    status = flag_value(launcher->invocation, "replay") ? run_each_pass(launcher)
                                                        : run_program(launcher);
  spooling_finish(&launcher->spooling, false);
  return conclude(launcher, status);
}

static bool check_usage(struct launcher *launcher) {
  const struct invocation *invocation = launcher->invocation;
  const char *problem = NULL;
  if (!invocation->operands.count)
    problem = "name the command to profile";
  else if (flag_value(invocation, "replay") && os_refusal_of(FEATURE_COUNTERS))
    problem = os_refusal_of(FEATURE_COUNTERS);
  else if (flag_value(invocation, "replay") &&
           (!invocation->settings.values[OPTION_COUNTERS].text ||
            invocation->settings.values[OPTION_SPOOL].text || *job_from_environment().id))
    problem = "--replay needs --counters, and cannot go with --spool or inside a parallel job; "
              "there, use --counter-pass";
  if (problem)
    usage_error(invocation, "%s", problem);
  return !problem && grouping_from_flag(invocation, &launcher->grouping);
}

struct run_outcome run_and_record(struct invocation *invocation) {
  struct launcher launcher = {.invocation = invocation};
  struct strings *command = &invocation->operands;
  out_of_memory_status = STATUS_OWN_FAILURE;
  if (!check_usage(&launcher))
    return (struct run_outcome){.status = STATUS_OWN_FAILURE};
  os_use_slashes(command->items[0]);
  launcher.arguments = memcpy(must(calloc(command->count + 1, sizeof(char *))), command->items,
                              command->count * sizeof(char *));

  int status = launch_and_report(&launcher);
  recorder_stop();
  diagnoses_free(&launcher.diagnoses);
  recording_environment_free(&launcher.environment);
  strings_free(&launcher.inputs);
  free(launcher.destination.directory);
  free(launcher.program.path);
  free(launcher.loader);
  free(launcher.spooling.directory);
  free(launcher.absolute_directory);
  free(launcher.arguments);
  int signal = launcher.supervision.command.ending.signal;
  bool interrupted = signal == SIGINT && launcher.supervision.interrupted_by_keyboard;
  supervision_free(&launcher.supervision);
  return (struct run_outcome){status, signal, interrupted};
}

void die_if_interrupted(struct run_outcome outcome) {
  if (outcome.interrupted)
    raise(SIGINT);
}

static int run(struct invocation *invocation) {
  struct run_outcome outcome = run_and_record(invocation);
  die_if_interrupted(outcome);
  return outcome.status;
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
    .examples =
        "  gputap run -- ./solver input.dat\n"
        "  gputap run -o results --kernels \"gemm*\" --launch-skip 100 -- python train.py\n",
    .flags = flags,
    .takes_recording_options = true,
    .runs_a_command = true,
    .usage_status = STATUS_OWN_FAILURE,
    .run = run,
};
