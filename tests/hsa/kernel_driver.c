/* From ROCm 6.3 the driver's library is part of the runtime. Preloaded, this stands in for the
 * kernel's driver beneath that, with no GPU. STUB_TOPOLOGY names a directory in place of /sys's. */
#include "base/environment.h"
#include "base/macros.h"
#include "recorder/libraries.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>

#define NEXT(name) ((__typeof__(&(name)))function_at(dlsym(RTLD_NEXT, #name)))

static const char *redirect(const char *path, char moved[PATH_MAX]) {
  static const char topology[] = "/sys/devices/virtual/kfd/kfd/topology";
  if (strcmp(path, "/dev/kfd") == 0)
    return "/dev/zero";
  if (strncmp(path, topology, sizeof topology - 1) != 0)
    return path;
  snprintf(moved, PATH_MAX, "%s%s", variable_or("STUB_TOPOLOGY", ""), path + sizeof topology - 1);
  return moved;
}

EXPORTED int open(const char *path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  unsigned mode = flags & O_CREAT ? va_arg(arguments, unsigned) : 0;
  va_end(arguments);
  return NEXT(open)(redirect(path, (char[PATH_MAX]){0}), flags, mode);
}

EXPORTED FILE *fopen(const char *path, const char *mode) {
  return NEXT(fopen)(redirect(path, (char[PATH_MAX]){0}), mode);
}

EXPORTED DIR *opendir(const char *path) {
  return NEXT(opendir)(redirect(path, (char[PATH_MAX]){0}));
}

EXPORTED int ioctl(int descriptor, unsigned long request, ...) {
  enum { KFD_TYPE = 'K', GET_VERSION = 0x01, GET_APERTURES = 0x14, NODE_COUNT_WORD = 2 };
  va_list arguments;
  va_start(arguments, request);
  uint32_t *words = va_arg(arguments, uint32_t *);
  va_end(arguments);
  if (_IOC_TYPE(request) != KFD_TYPE)
    return NEXT(ioctl)(descriptor, request, words);
  if (_IOC_NR(request) == GET_VERSION)
    memcpy(words, (uint32_t[]){1, 6}, 2 * sizeof *words);
  if (_IOC_NR(request) == GET_APERTURES)
    words[NODE_COUNT_WORD] = 0;
  return 0;
}
