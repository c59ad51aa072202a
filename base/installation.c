#include "base/installation.h"

#include "base/files.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

char *installed_data_path(const char *name) {
  static const char inside = 0;
  Dl_info own;
  bool in_library = dladdr(&inside, &own) && ends_with(own.dli_fname, ".so");
  char *file = realpath(in_library ? own.dli_fname : "/proc/self/exe", NULL);
  static const char *const ways[] = {GPUTAP_DATA_FROM_PROGRAMS, GPUTAP_DATA_FROM_LIBRARIES};
  char *path = NULL;
  if (file &&
      asprintf(&path, "%.*s%s/%s", (int)(base_name(file) - file), file, ways[in_library], name) < 0)
    path = NULL;
  free(file);
  return path;
}
