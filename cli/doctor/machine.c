/* Checks of the machine, the settings and the output directory. */
#include "base/os/machine.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/os/file_systems.h"
#include "base/os/linux/procfs.h"
#include "cli/doctor/checks.h"
#include "format/errors.h"
#include "recorder/clock.h"
#include "support/units.h"

#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { LITTLE_SPACE = 64 << 20 };

static const char *container_kind(void) {
  static const struct {
    const char *variable, *file, *name;
  } signs[] = {{"KUBERNETES_SERVICE_HOST", NULL, "Kubernetes"},
               {"APPTAINER_CONTAINER", "/.singularity.d", "Apptainer"},
               {NULL, "/run/.containerenv", "Podman"},
               {NULL, "/.dockerenv", "Docker"},
               {"container", "/run/systemd/container", "of an unknown kind"}};
  const uint64_t initial_pid_namespace = 0xeffffffc;
  for (size_t at = 0; at < COUNT_OF(signs); at++)
    if ((signs[at].variable && getenv(signs[at].variable)) ||
        (signs[at].file && access(signs[at].file, F_OK) == 0))
      return signs[at].name;
  uint64_t own = os_pid_namespace();
  return own && own != initial_pid_namespace ? "a process namespace of its own" : NULL;
}

static void check_space(struct examination *examination, const char *directory) {
  struct statvfs mount;
  struct rlimit limit;
  uint64_t room =
      statvfs(directory, &mount) == 0 ? (uint64_t)mount.f_bavail * mount.f_frsize : UINT64_MAX;
  bool limited = getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < room;
  room = limited ? limit.rlim_cur : room;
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
  close(directory);
  directory = open(scratch, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (directory >= 0 && !os_is_safe_to_map(directory))
    add_check(
        examination, "output", VERDICT_OK,
        "If a program waits for its device very often, --spool with a local directory costs less.",
        "its file system is not known to be safe for mappings, and so gets plain writes");
  if (directory >= 0)
    close(directory);
  return true;
}

/* Tries the nearest directory that exists, so that the check leaves nothing behind. */
static void check_output(struct examination *examination) {
  OWNED char *existing = absolute_path(examination->output);
  while (existing && access(existing, F_OK) != 0 && errno == ENOENT)
    *MAX(strrchr(existing, '/'), existing + 1) = '\0';
  char *scratch = existing ? format_text("%s/.gputap-doctor-XXXXXX", existing) : NULL;
  if (scratch && mkdtemp(scratch)) {
    check_space(examination, scratch);
    if (check_file_system(examination, existing, scratch)) {
      examination->scratch = scratch;
      return;
    }
    rmdir(scratch);
  } else {
    add_check(examination, "output", VERDICT_ERROR,
              "Name a writable directory with -o or GPUTAP_OUTPUT.", "%s cannot be written: %s",
              examination->output, strerror(errno));
  }
  free(scratch);
  scratch = format_text("%s/gputap-doctor-XXXXXX", variable_or("TMPDIR", "/tmp"));
  if (!(examination->scratch = mkdtemp(scratch)))
    free(scratch);
}

void examine_machine(struct examination *examination) {
  struct utsname system;
  uname(&system);
  add_check(examination, "system", VERDICT_OK, NULL, "%s %s on %s, glibc %s", system.sysname,
            system.release, system.machine, gnu_get_libc_version());
  const char *container = container_kind();
  add_check(examination, "container", VERDICT_OK, NULL, "%s%s",
            container ? "yes: " : "no sign of one", container ? container : "");
  clock_choose(true);
  add_check(examination, "clock", VERDICT_OK, NULL, "%s",
            clock_uses_counter ? "the CPU's counter"
                               : "clock_gettime, since the CPU's counter is not invariant");
  check_output(examination);
}
