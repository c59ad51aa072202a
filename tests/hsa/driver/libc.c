/* The C library's functions through which the runtime reaches the driver. */
#include "recorder/libraries.h"
#include "tests/hsa/driver/driver.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/ioctl.h>

#define TOPOLOGY "/sys/devices/virtual/kfd/kfd/topology/"
#define REAL(name) ((__typeof__(&(name)))next_function(&real_##name, #name))

static void *real_open, *real_fopen, *real_opendir, *real_readdir, *real_ioctl;

static any_function next_function(void **known, const char *name) {
  if (!LOAD_RELAXED(*known))
    STORE_RELAXED(*known, dlsym(RTLD_NEXT, name));
  return function_at(LOAD_RELAXED(*known));
}

/* A signal handler may call these, and may not call dlsym. */
__attribute__((constructor)) static void look_up_early(void) {
  (void)REAL(open);
  (void)REAL(ioctl);
}

static const char *after(const char *prefix, const char *path) {
  return strncmp(path, prefix, strlen(prefix)) == 0 ? path + strlen(prefix) : NULL;
}

EXPORTED int open(const char *path, int flags, ...) {
  if (strcmp(path, "/dev/kfd") == 0 || after("/dev/dri/renderD", path))
    return open_device();
  va_list rest;
  va_start(rest, flags);
  bool creates = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
  mode_t mode = creates ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return REAL(open)(path, flags, mode);
}

EXPORTED FILE *fopen(const char *path, const char *mode) {
  const char *name = after(TOPOLOGY, path);
  if (!name)
    return REAL(fopen)(path, mode);
  FILE *file = fmemopen(NULL, PAGE_BYTES, "w+");
  if (file && !write_topology_file(file, name)) {
    fclose(file);
    errno = ENOENT;
    return NULL;
  }
  if (file)
    rewind(file);
  return file;
}

/* The runtime counts the nodes by listing their folder. Any open folder serves as the handle. */
static _Thread_local struct {
  DIR *handle;
  unsigned listed;
  struct dirent entry;
} nodes;

EXPORTED DIR *opendir(const char *path) {
  if (strcmp(path, TOPOLOGY "nodes") != 0)
    return REAL(opendir)(path);
  nodes.listed = 0;
  nodes.handle = REAL(opendir)("/");
  return nodes.handle;
}

EXPORTED struct dirent *readdir(DIR *folder) {
  if (folder != nodes.handle)
    return REAL(readdir)(folder);
  if (nodes.listed > gpu_count()) {
    nodes.handle = NULL;
    return NULL;
  }
  nodes.entry.d_type = DT_DIR;
  snprintf(nodes.entry.d_name, sizeof nodes.entry.d_name, "%u", nodes.listed++);
  return &nodes.entry;
}

EXPORTED int ioctl(int file, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void *arguments = va_arg(rest, void *);
  va_end(rest);
  /* The console's requests have the same letter, and no size. */
  if (_IOC_TYPE(request) != AMDKFD_IOCTL_BASE || !_IOC_SIZE(request))
    return REAL(ioctl)(file, request, arguments);
  int error = answer_request(_IOC_NR(request), arguments);
  if (error)
    errno = error;
  return error ? -1 : 0;
}
