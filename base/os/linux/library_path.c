/* Apart from libraries.c, so that collectors do not link it: cmake/linux/old_glibc.cmake binds to
 * glibc's first symbol version, which dlinfo lacks. */
#include "base/os/libraries.h"

#include <dlfcn.h>
#include <link.h>

const char *os_library_path(void *library) {
  struct link_map *loaded = NULL;
  return dlinfo(library, RTLD_DI_LINKMAP, (void *)&loaded) == 0 ? loaded->l_name : NULL;
}
