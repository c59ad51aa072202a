#include "cli/doctor/system.h"

#include "base/os/machine.h"
#include "cli/doctor/linux/device_nodes.h"

#include <glob.h>
#include <gnu/libc-version.h>
#include <grp.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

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

void check_system(struct examination *examination) {
  struct utsname system;
  uname(&system);
  add_check(examination, "system", VERDICT_OK, NULL, "%s %s on %s, glibc %s", system.sysname,
            system.release, system.machine, gnu_get_libc_version());
  const char *container = container_kind();
  add_check(examination, "container", VERDICT_OK, NULL, "%s%s",
            container ? "yes: " : "no sign of one", container ? container : "");
}

size_t check_device_nodes(struct examination *examination, const char *pattern) {
  glob_t nodes = {0};
  glob(pattern, 0, NULL, &nodes);
  for (size_t at = 0; at < nodes.gl_pathc; at++) {
    const char *node = nodes.gl_pathv[at];
    struct stat status;
    const struct group *group = stat(node, &status) == 0 ? getgrgid(status.st_gid) : NULL;
    OWNED char *remedy =
        format_text("Join the group %s and log in again. In a container, add that group too.",
                    group ? group->gr_name : "that owns it");
    if (eaccess(node, R_OK | W_OK) == 0)
      add_check(examination, "device node", VERDICT_OK, NULL, "%s", node);
    else
      add_check(examination, "device node", VERDICT_ERROR, remedy, "you may not open %s", node);
  }
  size_t count = nodes.gl_pathc;
  globfree(&nodes);
  return count;
}
