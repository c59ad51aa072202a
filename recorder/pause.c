#include "recorder/pause.h"

#include "base/macros.h"
#include "base/os/paths.h"
#include "recorder/blocks.h"
#include "recorder/file/result_file.h"

#include <stdio.h>

void pause_marker_path(char path[PATH_MAX], const char *directory, const char *run, bool paused) {
  snprintf(path, PATH_MAX, "%s/%s.%s", directory, *run ? run : MANUAL_RUN,
           paused ? "paused" : "resumed");
}

bool pause_is_marked(const char *directory, const char *run, bool by_default) {
  char opposite[PATH_MAX];
  pause_marker_path(opposite, directory, run, !by_default);
  return os_exists(opposite) ? !by_default : by_default;
}

bool pause_applies(const char *directory, const struct gtap_header *header, bool by_default) {
  return pause_is_marked(directory, header->run, by_default) &&
         !blocks_include(directory, header->pid);
}

void pause_inherit(const char *directory, bool by_default) {
  struct gtap_header *header = result_header;
  /* The command changes the marker first and the flags second. Looking again after each store
   * keeps an old state from overwriting its new one. */
  for (bool paused; (paused = pause_applies(directory, header, by_default)) !=
                    (LOAD_RELAXED(header->paused) != 0);)
    result_file_set_paused(paused);
}
