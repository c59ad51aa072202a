#include "recorder/blocks.h"

#include "base/environment.h"
#include "base/os/paths.h"
#include "base/os/processes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void blocks_change_settings(struct settings *settings) {
  const char *directory = variable_or(BLOCKS_VARIABLE, NULL);
  if (!directory)
    return;
  settings_set(settings, OPTION_OUTPUT, directory, BLOCKS_VARIABLE);
  settings_set(settings, OPTION_PAUSED, "yes", BLOCKS_VARIABLE);
  free(settings->values[OPTION_SPOOL].text);
  settings->values[OPTION_SPOOL].text = NULL;
}

bool blocks_marker_path(char path[PATH_MAX], const char *directory, uint32_t pid) {
  struct process_status status;
  if (!os_process_status(pid, &status))
    return false;
  snprintf(path, PATH_MAX, "%s/%" PRIu32 "-%" PRIu64 BLOCKS_MARKER_SUFFIX, directory, pid,
           status.start_time);
  return true;
}

bool blocks_include(const char *directory, uint32_t pid) {
  char path[PATH_MAX];
  struct process_status status = {.parent = pid};
  while (status.parent && blocks_marker_path(path, directory, status.parent)) {
    if (os_exists(path))
      return true;
    if (!os_process_status(status.parent, &status))
      break;
  }
  return false;
}
