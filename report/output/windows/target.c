#include "report/output/target.h"

#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/paths.h"
#include "support/text.h"

/* As NUL and a named pipe are. Opening a pipe only to look at it would use it up. */
static bool is_device(const char *path) {
  OWNED char *absolute = os_absolute_path(path);
  return absolute && starts_with(absolute, "//./");
}

static int look_at(struct target *target) {
  struct file_status parent;
  OWNED char *name = must(strndup(target->path, (size_t)(base_name(target->path) - target->path)));
  int directory = os_open_trusted_directory(name, MAKE_NO_DIRECTORY);
  if (directory < 0)
    return errno;
  int error = os_file_status(directory, &parent) ? 0 : errno;
  os_close(directory);
  if (error)
    return error;
  target->exists = os_link_status(target->path, &target->status);
  if (!target->exists)
    return errno == ENOENT && *base_name(target->path) ? 0 : errno;
  target->is_in_public_place = parent.permissions & OTHERS_WRITE;
  if (target->status.is_directory)
    return EISDIR;
  return os_is_planted(&parent, &target->status) ? ERROR_PLANTED : 0;
}

int target_find(struct target *target, const char *name) {
  *target = (struct target){.path = must(strdup(name)), .own_descriptor = -1};
  target->exists = is_device(name);
  int error = target->exists ? 0 : look_at(target);
  if (error || !target->status.is_link)
    return error;
  free(target->path);
  target->path = os_real_path(name);
  return target->path ? look_at(target) : errno;
}
