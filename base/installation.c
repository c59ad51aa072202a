#include "base/installation.h"

#include "base/files.h"
#include "base/os/libraries.h"
#include "base/os/names.h"
#include "base/os/paths.h"
#include "base/os/processes.h"

#include <stdio.h>
#include <stdlib.h>

char *installed_data_path(const char *name) {
  static const char inside = 0;
  const char *own = os_library_path_at(&inside);
  bool in_library = own && ends_with(own, OS_LIBRARY_SUFFIX);
  char *file = in_library ? os_real_path(own) : os_executable_path();
  static const char *const ways[] = {GPUTAP_DATA_FROM_PROGRAMS, GPUTAP_DATA_FROM_LIBRARIES};
  char *path = NULL;
  if (file &&
      asprintf(&path, "%.*s%s/%s", (int)(base_name(file) - file), file, ways[in_library], name) < 0)
    path = NULL;
  free(file);
  return path;
}
