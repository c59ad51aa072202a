#include "base/directories.h"
#include "base/installation.h"
#include "cli/launch/program.h"
#include "cli/rcprof/flags.h"
#include "cli/rcprof/launch.h"
#include "cli/rcprof/listing.h"
#include "cli/rcprof/outputs.h"
#include "format/errors.h"

#include <errno.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

/* A new one beside the outputs, as a new string; NULL after saying why not. */
static char *make_results_directory(const struct request *request) {
  char stamp[32];
  struct tm now;
  strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &now));
  OWNED char *parent =
      format_text("%s.gputap", request->wants_trace ? request->trace_base : request->base);
  char *directory = format_text("%s/%s-XXXXXX", parent, stamp);
  if (make_directories(parent) && mkdtemp(directory))
    return directory;
  struct diagnoses diagnoses = {0};
  const struct diagnosis *why =
      DIAGNOSE(&diagnoses, OUTPUT_UNWRITABLE, parent, storage_error_text(errno));
  say("the command was not started [%s]: %s %s", why->code, why->message, why->remedy);
  diagnoses_free(&diagnoses);
  free(directory);
  return NULL;
}

/* Runs the program once for each list of counters, until it fails. */
static int record(const struct request *request, struct strings *directories) {
  FOR_EACH (counters, request->counter_lists) {
    char *directory = make_results_directory(request);
    if (!directory)
      return STATUS_OWN_FAILURE;
    int status = rcprof_launch(request, *counters, directory);
    if (rmdir(directory) == 0)
      free(directory);
    else
      APPEND(*directories, directory);
    if (status)
      return status;
  }
  return EXIT_SUCCESS;
}

/* rcprof exits with the bare number of the signal that killed the program. */
static int status_as_rcprof(int status, const struct profile *profile) {
  FOR_EACH (source, profile->sources)
    FOR_EACH (ending, (*source)->endings)
      if (!ending->orphan && status > STATUS_SIGNAL_BASE &&
          ending->signal == (uint64_t)(status - STATUS_SIGNAL_BASE))
        return status - STATUS_SIGNAL_BASE;
  return status;
}

static int profile_program(const struct request *request) {
  struct strings directories = {0};
  struct profile profile = {0};
  int status = record(request, &directories);
  bool readable = !directories.count || profile_open(&profile, &directories, "all");
  if (!readable)
    say("the results cannot be read back: %s", profile.error);
  bool written = readable && write_outputs(request, &directories, &profile);
  OWNED char *inputs = shell_line(&directories);
  if (directories.count)
    say("for more: gputap report %s", inputs);
  status = status_as_rcprof(status, &profile);
  profile_close(&profile);
  strings_free(&directories);
  return status || written ? status : EXIT_FAILURE;
}

static int run_program(const struct invocation *invocation) {
  struct request request;
  int status = request_read(&request, invocation) ? profile_program(&request) : STATUS_USAGE;
  request_free(&request);
  /* As `run` does, so that Ctrl-C ends a shell's loop. */
  if (status == -SIGINT)
    raise(SIGINT);
  return abs(status);
}

static int show_manual(void) {
  OWNED char *path = installed_data_path("../doc/gputap/docs/rcprof.md");
  OWNED char *plain = path ? realpath(path, NULL) : NULL;
  OWNED char *shown = printable(plain ? plain : "docs/rcprof.md, in gputap's sources");
  printf("The manual is %s\n", shown);
  return EXIT_SUCCESS;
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
    .runs_a_command = true,
    .usage_status = STATUS_USAGE,
    .run = rcprof,
};
