#include "cli/doctor/machine.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/file_systems.h"
#include "base/os/names.h"
#include "base/os/paths.h"
#include "cli/doctor/system.h"
#include "format/errors.h"
#include "recorder/clock.h"
#include "support/units.h"

#include <errno.h>
#include <string.h>

enum { LITTLE_SPACE = 64 << 20 };

static void check_space(struct examination *examination, const char *directory) {
  uint64_t room = os_free_space(directory);
  bool limited = os_file_size_limit() < room;
  room = limited ? os_file_size_limit() : room;
  bool tight = room < LITTLE_SPACE;
  add_check(examination, "output", tight ? VERDICT_WARNING : VERDICT_OK,
            tight ? "A long run will lose records." : NULL, "%s is writable, with room for %s%s",
            examination->output, room == UINT64_MAX ? "an unknown amount" : as_bytes(room).text,
            limited ? " (ulimit -f)" : "");
}

/* Returns whether trials can record there. */
static bool check_file_system(struct examination *examination, const char *existing,
                              const char *scratch) {
  int directory = os_open_trusted_directory(existing, 0700);
  if (directory < 0) {
    add_check(examination, "output", VERDICT_ERROR,
              "Name another directory with -o or GPUTAP_OUTPUT.", "%s will not be used: %s",
              examination->output, storage_error_text(errno));
    return false;
  }
  os_close(directory);
  directory = os_open_for_reading(scratch);
  if (directory >= 0 && !os_is_safe_to_map(directory))
    add_check(
        examination, "output", VERDICT_OK,
        "If a program waits for its device very often, --spool with a local directory costs less.",
        "its file system is not known to be safe for mappings, and so gets plain writes");
  if (directory >= 0)
    os_close(directory);
  return true;
}

/* Tries the nearest directory that exists, so that the check leaves nothing behind. */
static void check_output(struct examination *examination) {
  OWNED char *existing = os_absolute_path(examination->output);
  while (existing && !os_exists(existing) && errno == ENOENT && strchr(existing, '/'))
    *MAX(strrchr(existing, '/'), existing + 1) = '\0';
  char *scratch = existing ? format_text("%s/.gputap-doctor-XXXXXX", existing) : NULL;
  if (scratch && os_make_unique_directory(scratch)) {
    check_space(examination, scratch);
    if (check_file_system(examination, existing, scratch)) {
      examination->scratch = scratch;
      return;
    }
    os_remove_directory(scratch);
  } else {
    add_check(examination, "output", VERDICT_ERROR,
              "Name a writable directory with -o or GPUTAP_OUTPUT.", "%s cannot be written: %s",
              examination->output, strerror(errno));
  }
  free(scratch);
  scratch = format_text("%s/gputap-doctor-XXXXXX", variable_or("TMPDIR", OS_TEMPORARY_FILES));
  if (os_make_unique_directory(scratch))
    examination->scratch = scratch;
  else
    free(scratch);
}

void examine_machine(struct examination *examination) {
  check_system(examination);
  clock_choose(true);
  add_check(examination, "clock", VERDICT_OK, NULL, "%s",
            clock_uses_counter ? "the CPU's counter"
                               : "the system's, since the CPU's counter is not invariant");
  check_output(examination);
}
