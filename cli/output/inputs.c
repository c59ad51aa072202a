#include "cli/output/inputs.h"

#include <sys/xattr.h>

static ARRAY(struct input {
  dev_t device;
  ino_t inode;
  gid_t group;
  bool group_reads;
  bool all_read;
}) inputs;

void inputs_remember(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return;
  /* With an access list, the group's bits are only a limit on its entries. */
  bool all_read = status.st_mode & S_IROTH;
  bool group_reads =
      status.st_mode & S_IRGRP && getxattr(path, "system.posix_acl_access", NULL, 0) <= 0;
  APPEND(inputs,
         (struct input){status.st_dev, status.st_ino, status.st_gid, group_reads, all_read});
}

void inputs_remember_profile(const struct profile *profile) {
  FOR_EACH (path, profile->files)
    inputs_remember(*path);
}

bool inputs_include(const struct stat *file) {
  FOR_EACH (input, inputs)
    if (input->device == file->st_dev && input->inode == file->st_ino)
      return true;
  return false;
}

mode_t inputs_limit_mode(mode_t mode, gid_t group) {
  FOR_EACH (input, inputs) {
    if (!input->all_read)
      mode &= ~(mode_t)S_IRWXO;
    if (!input->all_read && !(input->group_reads && input->group == group))
      mode &= ~(mode_t)S_IRWXG;
  }
  return mode;
}
