/* Collectors load into other people's images, so they must need no more than glibc 2.17. The build
 * includes this file first, which binds what later releases changed to its first version.
 */
#pragma once

#include <features.h>

#ifdef __GLIBC__
#define BIND_TO(name, old) __asm__(".symver " #name "," old)

BIND_TO(glob, "glob@" FIRST_GLIBC);
BIND_TO(__isoc23_strtol, "strtol@" FIRST_GLIBC);
BIND_TO(__isoc23_strtoll, "strtoll@" FIRST_GLIBC);
BIND_TO(__isoc23_strtoul, "strtoul@" FIRST_GLIBC);
BIND_TO(__isoc23_strtoull, "strtoull@" FIRST_GLIBC);

/* These were inline functions until 2.33. On these machines the kernel's struct is the same. */
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static inline int kernel_stat(int directory, const char *path, struct stat *status, int flags) {
  *status = (struct stat){0};
  return (int)syscall(SYS_newfstatat, directory, path, status, flags);
}

#define fstatat(...) kernel_stat(__VA_ARGS__)
#define fstat(descriptor, status) kernel_stat(descriptor, "", status, AT_EMPTY_PATH)
#define stat(path, status) kernel_stat(AT_FDCWD, path, status, 0)
#define lstat(path, status) kernel_stat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW)
#endif
