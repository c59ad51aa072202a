#include "cli/launch/destination.h"

#include "base/files.h"
#include "base/os/clocks.h"
#include "base/os/directories.h"
#include "base/os/machine.h"
#include "base/redaction.h"
#include "options/output_name.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Creating the directory is what claims its name against another run. */
static char *claim_directory(const char *command, const struct tm *now) {
  OWNED char *safe = must(redact_argument(NULL, command));
  OWNED char *name = format_text("%.40s", base_name(safe));
  make_safe_for_file_name(name);
  OWNED char *stem = format_text("gputap-%s-%02d%02d", name, now->tm_hour, now->tm_min);
  char *directory = format_text("%s", stem);
  for (unsigned attempt = 2; !os_make_directory(directory) && errno == EEXIST; attempt++) {
    free(directory);
    directory = format_text("%s-%u", stem, attempt);
  }
  return directory;
}

void destination_name_run(char run[RUN_ID_SIZE]) {
  struct tm now = os_local_time();
  uint8_t random[16];
  os_random(random);
  size_t length = strftime(run, RUN_ID_SIZE, "%Y%m%d-%H%M%S", &now);
  snprintf(run + length, RUN_ID_SIZE - length, "-%02x%02x%02x%02x", random[0], random[1], random[2],
           random[3]);
}

struct destination destination_choose(const char *chosen, const char *command) {
  struct destination destination = {.job = job_from_environment()};
  struct tm now = os_local_time();
  job_begin_rank();
  if (*destination.job.id) {
    memcpy(destination.run, destination.job.id, sizeof destination.run);
    destination.directory =
        chosen ? must(output_name_expand(chosen)) : format_text("gputap-%s", destination.run);
    return destination;
  }
  destination_name_run(destination.run);
  destination.directory =
      chosen ? must(output_name_expand(chosen)) : claim_directory(command, &now);
  return destination;
}
