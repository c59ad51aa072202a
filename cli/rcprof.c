/* `gputap rcprof`: runs what rcprof/ reads from the command line, and has it write the files. */
#include "base/environment.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/os/clocks.h"
#include "base/os/directories.h"
#include "base/os/paths.h"
#include "cli/command.h"
#include "cli/launch/program.h"
#include "cli/run.h"
#include "format/errors.h"
#include "options/output_name.h"
#include "rcprof/flags.h"
#include "rcprof/listing.h"
#include "rcprof/outputs.h"
#include "rcprof/pages.h"
#include "rcprof/run_arguments.h"
#include "support/quoting.h"

#include <errno.h>

/* A new one beside the outputs, as a new string; NULL after saying why not. */
static char *make_results_directory(const struct rcprof_request *request) {
  char stamp[32];
  struct tm now = os_local_time();
  strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", &now);
  OWNED char *parent =
      format_text("%s.gputap", request->wants_trace ? request->trace_base : request->base);
  char *directory = format_text("%s/%s-XXXXXX", parent, stamp);
  if (make_directories(parent) && os_make_unique_directory(directory))
    return directory;
  struct diagnoses diagnoses = {0};
  const struct diagnosis *why =
      DIAGNOSE(&diagnoses, OUTPUT_UNWRITABLE, parent, storage_error_text(errno));
  say("the command was not started [%s]: %s %s", why->code, why->message, why->remedy);
  diagnoses_free(&diagnoses);
  free(directory);
  return NULL;
}

/* The caller's, not those in the program's directory. */
static struct settings read_settings_files(void) {
  struct settings settings;
  settings_load_files(&settings, NULL);
  char **spool = &settings.values[OPTION_SPOOL].text;
  OWNED char *here = *spool ? output_name_resolve(*spool) : NULL;
  if (here) {
    free(*spool);
    *spool = escape_percent_signs(here);
  }
  return settings;
}

static void set_variables(const struct strings *assignments) {
  FOR_EACH (assignment, *assignments) {
    const char *equals = strchr(*assignment, '=');
    OWNED char *name = equals ? must(strndup(*assignment, (size_t)(equals - *assignment))) : NULL;
    if (name)
      os_set_variable(name, equals + 1);
  }
}

/* This process takes the program's directory and variables, so that `run` sees what it will. */
static bool enter_session(const struct rcprof_request *request) {
  const struct rcprof_session *session = &request->session;
  if (!os_change_directory(session->directory)) {
    say("cannot use %s as the working directory: %s", session->directory, strerror(errno));
    return false;
  }
  if (session->full_environment)
    os_clear_variables();
  else
    os_set_variable("PWD", session->directory);
  set_variables(&session->variables);
  const char *preload = flag_value(request->invocation, "__preload__");
  if (preload) {
    const char *others = variable_or("LD_PRELOAD", "");
    OWNED char *all = format_text("%s%s%s", preload, *others ? ":" : "", others);
    os_set_variable("LD_PRELOAD", all);
  }
  return true;
}

/* Afterwards this process has its own directory and variables again. */
static struct run_outcome run_once(const struct rcprof_request *request, const char *counters,
                                   const char *directory) {
  OWNED char *here = os_current_directory();
  struct strings variables = {0};
  for (char *const *variable = os_variables(); *variable; variable++)
    strings_add(&variables, *variable);

  struct strings words = arguments_for_run(request, counters, directory);
  struct invocation run = {.subcommand = &run_command, .settings = read_settings_files()};
  struct run_outcome outcome = {.status = STATUS_OWN_FAILURE};
  if (enter_session(request) && invocation_parse(&run, words.items) &&
      invocation_apply_options(&run))
    outcome = run_and_record(&run);
  invocation_free(&run);
  strings_free(&words);

  os_clear_variables();
  set_variables(&variables);
  strings_free(&variables);
  if (here)
    os_change_directory(here);
  return outcome;
}

/* Runs the program once for each list of counters, until it fails. */
static struct run_outcome record(const struct rcprof_request *request,
                                 struct strings *directories) {
  struct run_outcome outcome = {0};
  for (size_t at = 0; !outcome.status && at < request->counter_lists.count; at++) {
    OWNED char *directory = make_results_directory(request);
    if (!directory)
      return (struct run_outcome){.status = STATUS_OWN_FAILURE};
    outcome = run_once(request, request->counter_lists.items[at], directory);
    if (!os_remove_directory(directory))
      strings_add(directories, directory);
  }
  return outcome;
}

static int profile_program(const struct rcprof_request *request) {
  struct strings directories = {0};
  struct profile profile = {0};
  struct run_outcome outcome = record(request, &directories);
  bool readable = !directories.count || profile_open(&profile, &directories, "all");
  if (!readable)
    say("the results cannot be read back: %s", profile.error);
  bool written = readable && write_outputs(request, &directories, &profile);
  OWNED char *inputs = shell_line(&directories);
  if (directories.count)
    say("for more: gputap report %s", inputs);
  profile_close(&profile);
  strings_free(&directories);
  die_if_interrupted(outcome);
  /* rcprof exits with the bare number of the signal that killed the program. */
  int status = outcome.signal ? outcome.signal : outcome.status;
  return status || written ? status : EXIT_FAILURE;
}

static int run_program(const struct invocation *invocation) {
  struct rcprof_request request;
  int status = request_read(&request, invocation) ? profile_program(&request) : STATUS_USAGE;
  request_free(&request);
  return status;
}

static int show_manual(void) {
  OWNED char *path = installed_data_path("../doc/gputap/docs/rcprof.md");
  OWNED char *plain = path ? os_real_path(path) : NULL;
  OWNED char *shown = printable(plain ? plain : "docs/rcprof.md, in gputap's sources");
  printf("The manual is %s\n", shown);
  return EXIT_SUCCESS;
}

static int list_installed_counters(const struct invocation *invocation) {
  if (flag_value(invocation, "outputfile"))
    say("--outputfile is ignored: the installed devices' counters go to standard output");
  return subcommand_run(&counters_command, (char *[]){NULL});
}

static int rcprof(struct invocation *invocation) {
  mention_unhonoured(invocation);
  if (flag_value(invocation, "version")) {
    puts("gputap " GPUTAP_VERSION ", in place of rcprof " RCPROF_VERSION);
    return EXIT_SUCCESS;
  }
  if (flag_value(invocation, "showdoc"))
    return show_manual();
  bool shows_occupancy = flag_value(invocation, "occupancydisplay");
  if (invocation->operands.count && (shows_occupancy || asks_about_counters(invocation)))
    say("%s is not run: these options only answer a question", invocation->operands.items[0]);
  if (asks_about_devices(invocation))
    return list_installed_counters(invocation);
  if (asks_about_counters(invocation))
    return answer_about_counters(invocation);
  if (shows_occupancy)
    return write_occupancy_page(invocation) ? EXIT_SUCCESS : EXIT_FAILURE;
  bool summarises = flag_value(invocation, "tracesummary");
  const char *trace = summarises ? flag_value(invocation, "atpfile") : NULL;
  if (summarises && !trace && !flag_value(invocation, "apitrace") &&
      !flag_value(invocation, "hsatrace") && !flag_value(invocation, "hsaaqlpackettrace"))
    return usage_error(invocation, "--tracesummary needs -t, -A, or a trace named by -a");
  if (!trace && !invocation->operands.count)
    return usage_error(invocation, "name the program to profile");
  int status = invocation->operands.count ? run_program(invocation) : EXIT_SUCCESS;
  return !trace || write_summary_pages(trace) || status ? status : EXIT_FAILURE;
}

const struct subcommand rcprof_command = {
    .name = "rcprof",
    .summary = "take rcprof's command line, and write its files",
    .usage = "[OPTION...] PROGRAM [ARGUMENT...]",
    .description =
        "Stands in for the Radeon Compute Profiler 5.6, as does gputap when called through a\n"
        "link named rcprof. Writes its .csv, .atp and .occupancy files, and keeps gputap's own\n"
        "results beside them. Exits as the program did.",
    .examples = "  gputap rcprof -o session.csv -w . -p -c counters.txt ./app\n"
                "  gputap rcprof -o trace.atp -t -O -T ./app\n",
    .flags = rcprof_flags,
    .parse = rcprof_parse,
    .usage_status = STATUS_USAGE,
    .run = rcprof,
};
