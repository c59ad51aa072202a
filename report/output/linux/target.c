#include "report/output/target.h"

#include "base/files.h"
#include "base/os/directories.h"
#include "support/text.h"

#include <errno.h>
#include <limits.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* A group's directory is shared too. */
static bool may_be_planted(struct file_status directory, const struct file_status *entry) {
  directory.permissions |= directory.permissions & GROUP_WRITES ? OTHERS_WRITE : 0;
  return os_is_planted(&directory, entry);
}

static int take_descriptor(struct target *target, const struct file_status *directory) {
  struct file_status own;
  target->is_descriptor = true;
  if (os_path_status("/proc/self/fd", &own) && own.id.inode == directory->id.inode)
    target->own_descriptor = (int)strtol(base_name(target->path), NULL, 10);
  return os_path_status(target->path, &target->status) ? 0 : errno;
}

static int look_at(struct target *target, int directory) {
  struct file_status parent;
  struct statfs mount;
  if (!os_file_status(directory, &parent) || fstatfs(directory, &mount) != 0)
    return errno;
  target->exists = os_link_status(target->path, &target->status);
  if (!target->exists)
    return errno == ENOENT && *base_name(target->path) ? 0 : errno;
  if (may_be_planted(parent, &target->status))
    return ERROR_PLANTED;
  target->is_in_public_place = parent.permissions & OTHERS_WRITE;
  if (mount.f_type == PROC_SUPER_MAGIC && target->status.is_link)
    return take_descriptor(target, &parent);
  return 0;
}

int target_find(struct target *target, const char *name) {
  *target = (struct target){.path = must(strdup(name)), .own_descriptor = -1};
  for (unsigned links = 0; links < MOST_LINKS; links++) {
    OWNED char *parent =
        must(strndup(target->path, (size_t)(base_name(target->path) - target->path)));
    int directory = os_open_trusted_directory(parent, MAKE_NO_DIRECTORY);
    if (directory < 0)
      return errno;
    int error = look_at(target, directory);
    close(directory);
    if (error || !target->exists || !target->status.is_link)
      return error;
    char link[PATH_MAX] = "";
    if (readlink(target->path, link, sizeof link - 1) < 0)
      return errno;
    free(target->path);
    target->path = format_text("%s%s", *link == '/' ? "" : parent, link);
  }
  return ELOOP;
}
