#include "base/os/file_systems.h"

#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>

uint64_t os_free_space(const char *path) {
  struct statvfs mount;
  return statvfs(path, &mount) == 0 ? (uint64_t)mount.f_bavail * mount.f_frsize : UINT64_MAX;
}

static uint32_t magic_of(int descriptor) {
  struct statfs mount;
  return fstatfs(descriptor, &mount) == 0 ? (uint32_t)mount.f_type : 0;
}

static unsigned flags_of(int descriptor) {
  unsigned flags = 0;
  return ioctl(descriptor, FS_IOC_GETFLAGS, &flags) == 0 ? flags : 0;
}

bool os_is_safe_to_map(int descriptor) {
  switch (magic_of(descriptor)) {
  case EXT4_SUPER_MAGIC:
  case XFS_SUPER_MAGIC:
  case TMPFS_MAGIC:
  case RAMFS_MAGIC:
    return true;
  case OVERLAYFS_SUPER_MAGIC: /* it hides what is beneath, but only ext4 sets this flag */
    return flags_of(descriptor) & FS_EXTENT_FL;
  default:
    return false;
  }
}

void os_avoid_copy_on_write(int descriptor) {
  uint32_t magic = magic_of(descriptor);
  if (magic == BTRFS_SUPER_MAGIC || magic == OVERLAYFS_SUPER_MAGIC)
    ioctl(descriptor, FS_IOC_SETFLAGS, &(unsigned){flags_of(descriptor) | FS_NOCOW_FL});
}
