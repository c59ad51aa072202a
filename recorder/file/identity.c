#include "recorder/file/identity.h"

#include "base/os/clocks.h"
#include "base/os/directories.h"
#include "base/os/machine.h"
#include "base/os/processes.h"
#include "base/redaction.h"
#include "options/job.h"
#include "recorder/clock.h"
#include "recorder/recorder.h"

#include <stdio.h>
#include <stdlib.h>

/* A forked child keeps its parent's. */
static struct rank_start rank_start(void) {
  static struct rank_start start;
  static bool is_known;
  if (!is_known)
    start = job_rank_start();
  is_known = true;
  return start;
}

struct gtap_header identity_new_header(const char *collector, const char *run) {
  struct rank_start start = rank_start();
  struct clock_moment base = clock_read_moment();
  struct gtap_header header = {
      .signature = {.major = GTAP_MAJOR, .minor = GTAP_MINOR},
      .flags = GTAP_HEADER_REDACTED | (OS_FAMILY == FAMILY_WINDOWS ? GTAP_HEADER_WINDOWS : 0),
      .base_wall_ns = base.wall_ns,
      .base_boot_ns = base.boot_ns,
      .base_ticks = base.pair.ticks,
      .base_ns = base.pair.ns,
      .clock_source = clock_uses_counter ? GTAP_CLOCK_COUNTER : GTAP_CLOCK_SYSTEM,
      .pid = os_process_id(),
      .parent_pid = os_parent_id(),
      .pid_namespace = os_pid_namespace(),
      .rank = start.rank,
      .rank_key = start.key,
  };
  memcpy(header.signature.magic, GTAP_FILE_MAGIC, sizeof header.signature.magic);
  header.wall_error_ns = os_wall_clock_error_ns();
  os_random(header.id);
  os_boot_id(header.boot_id);
  struct process_status status;
  if (os_process_status(0, &status))
    header.process_start = status.start_time;
  snprintf(header.collector, sizeof header.collector, "%s", collector);
  snprintf(header.run, sizeof header.run, "%s", run);
  os_host_name(header.host, sizeof header.host);
  return header;
}

static void describe_argument(const char *previous, const char *argument) {
  char *redacted = redact_argument(previous, argument);
  struct field fields[ARGUMENT_FIELDS] = {[ARGUMENT_TEXT] = text_field(redacted)};
  recorder_describe(GTAP_ARGUMENT, fields, COUNT_OF(fields));
  free(redacted);
}

static void describe_own_arguments(void) {
  size_t length = 0;
  char *line = os_process_arguments(0, &length);
  const char *previous = NULL;
  for (size_t at = 0; line && at < length; at += strlen(line + at) + 1) {
    describe_argument(previous, line + at);
    previous = line + at;
  }
  free(line);
}

/* The header has the parent, which may be a shell that records nothing. */
static void describe_ancestors(void) {
  enum { MOST_ANCESTORS = 6 };
  char text[MOST_ANCESTORS * sizeof " 4294967295"] = "";
  struct process_status status = {.parent = os_parent_id()};
  for (int at = 0; at < MOST_ANCESTORS && status.parent > 1; at++)
    if (os_process_status(status.parent, &status) && status.parent)
      sprintf(text + strlen(text), at ? " %u" : "%u", (unsigned)status.parent);
    else
      break;
  struct field fields[NOTE_FIELDS] = {
      [NOTE_TOPIC] = text_field(GTAP_NOTE_ANCESTORS), [NOTE_TEXT] = text_field(text)};
  if (*text)
    recorder_describe(GTAP_NOTE, fields, COUNT_OF(fields));
}

void identity_describe_process(char *const *arguments) {
  struct job job = job_from_environment();
  char *executable = arguments ? NULL : os_executable_path();
  char *directory = os_current_directory();
  struct field fields[PROCESS_FIELDS] = {
      [PROCESS_EXECUTABLE] = text_field(executable),
      [PROCESS_DIRECTORY] = text_field(directory),
      [PROCESS_RANK] = number_field(job.rank),
      [PROCESS_RANKS] = number_field(job.ranks),
      [PROCESS_LOCAL_RANKS] = number_field(job.local_ranks),
      [PROCESS_WRITER] = text_field("gputap " GPUTAP_VERSION),
  };
  recorder_describe(GTAP_PROCESS, fields, COUNT_OF(fields));
  free(executable);
  free(directory);
  if (!arguments) {
    describe_own_arguments();
    describe_ancestors();
  }
  for (size_t at = 0; arguments && arguments[at]; at++)
    describe_argument(at ? arguments[at - 1] : NULL, arguments[at]);
}
