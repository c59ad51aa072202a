#include "cli/output/target.h"

#include "base/directories.h"
#include "base/files.h"
#include "support/text.h"

#include <errno.h>
#include <limits.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* A group's directory is shared too. */
static bool may_be_planted(struct stat directory, const struct stat *entry) {
  directory.st_mode |= directory.st_mode & S_IWGRP ? S_IWOTH : 0;
  return is_planted(&directory, entry);
}

static int take_descriptor(struct target *target, const struct stat *directory) {
  struct stat own;
  target->is_descriptor = true;
  if (stat("/proc/self/fd", &own) == 0 && own.st_ino == directory->st_ino)
    target->own_descriptor = (int)strtol(base_name(target->path), NULL, 10);
  return stat(target->path, &target->status) == 0 ? 0 : errno;
}

static int look_at(struct target *target, int directory) {
  struct stat parent;
  struct statfs mount;
  if (fstat(directory, &parent) != 0 || fstatfs(directory, &mount) != 0)
    return errno;
  target->exists = lstat(target->path, &target->status) == 0;
  if (!target->exists)
    return errno == ENOENT && *base_name(target->path) ? 0 : errno;
  if (may_be_planted(parent, &target->status))
    return ERROR_PLANTED;
  target->is_in_public_place = parent.st_mode & S_IWOTH;
  if (mount.f_type == PROC_SUPER_MAGIC && S_ISLNK(target->status.st_mode))
    return take_descriptor(target, &parent);
  return 0;
}

int target_find(struct target *target, const char *name) {
  *target = (struct target){.path = must(strdup(name)), .own_descriptor = -1};
  for (unsigned links = 0; links < MOST_LINKS; links++) {
    OWNED char *parent =
        must(strndup(target->path, (size_t)(base_name(target->path) - target->path)));
    int directory = open_trusted_directory(parent, MAKE_NO_DIRECTORY);
    if (directory < 0)
      return errno;
    int error = look_at(target, directory);
    close(directory);
    if (error || !target->exists || !S_ISLNK(target->status.st_mode))
      return error;
    char link[PATH_MAX] = "";
    if (readlink(target->path, link, sizeof link - 1) < 0)
      return errno;
    free(target->path);
    target->path = format_text("%s%s", *link == '/' ? "" : parent, link);
  }
  return ELOOP;
}
