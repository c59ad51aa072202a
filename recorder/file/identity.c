#include "recorder/file/identity.h"

#include "base/map.h"
#include "base/procfs.h"
#include "base/redaction.h"
#include "options/job.h"
#include "recorder/clock.h"
#include "recorder/recorder.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/timex.h>
#include <unistd.h>

void identity_random(uint8_t bytes[16]) {
  enum { WITHOUT_BLOCKING = 1 };
  if (syscall(SYS_getrandom, bytes, 16, WITHOUT_BLOCKING) == 16)
    return;
  /* The kernel's bytes for this process also seed its stack protector: hash them, never copy. */
  uint64_t words[2] = {now_ns(CLOCK_REALTIME), (uint64_t)getpid()};
  const uint8_t *seed = (const uint8_t *)getauxval(AT_RANDOM); // NOLINT(performance-no-int-to-ptr)
  uint64_t secret = seed ? crc32c(0, seed, 16) : 0;
  words[0] = map_hash(secret, words, sizeof words);
  words[1] = map_hash(clock_ticks(), words, sizeof words);
  memcpy(bytes, words, sizeof words);
}

/* As the time service last told the kernel. A system-call filter may answer adjtimex with a signal.
 */
static uint64_t wall_clock_error(void) {
  struct timex state = {0};
  char *status = procfs_read(0, "status", NULL);
  bool unfiltered = status && strstr(status, "\nSeccomp:\t0");
  free(status);
  if (!unfiltered || adjtimex(&state) < 0 || state.status & STA_UNSYNC)
    return 0;
  return (uint64_t)MAX(state.maxerror, 1) * 1000;
}

struct gtap_header identity_new_header(const char *collector, const char *run) {
  struct clock_pair base = clock_read_pair();
  /* Not in the initialiser, where it could come after the system calls. */
  uint64_t wall_ns = now_ns(CLOCK_REALTIME);
  struct gtap_header header = {
      .signature = {.major = GTAP_MAJOR, .minor = GTAP_MINOR},
      .flags = GTAP_HEADER_REDACTED,
      .base_wall_ns = wall_ns,
      .base_ticks = base.ticks,
      .base_ns = base.ns,
      .clock_source = clock_uses_counter ? GTAP_CLOCK_COUNTER : GTAP_CLOCK_SYSTEM,
      .pid = (uint32_t)getpid(),
      .parent_pid = (uint32_t)getppid(),
      .pid_namespace = procfs_pid_namespace(),
  };
  memcpy(header.signature.magic, GTAP_FILE_MAGIC, sizeof header.signature.magic);
  header.wall_error_ns = wall_clock_error();
  identity_random(header.id);
  procfs_boot_id(header.boot_id);
  struct process_stat stat;
  if (procfs_stat(0, &stat))
    header.process_start = stat.start_time;
  snprintf(header.collector, sizeof header.collector, "%s", collector);
  snprintf(header.run, sizeof header.run, "%s", run);
  gethostname(header.host, sizeof header.host - 1);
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
  char *line = procfs_read(0, "cmdline", &length);
  const char *previous = NULL;
  for (size_t at = 0; line && at < length; at += strlen(line + at) + 1) {
    describe_argument(previous, line + at);
    previous = line + at;
  }
  free(line);
}

void identity_describe_process(char *const *arguments) {
  struct job job = job_from_environment();
  char *executable = arguments ? NULL : realpath("/proc/self/exe", NULL);
  char *directory = getcwd(NULL, 0);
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
  if (!arguments)
    describe_own_arguments();
  for (size_t at = 0; arguments && arguments[at]; at++)
    describe_argument(at ? arguments[at - 1] : NULL, arguments[at]);
}
