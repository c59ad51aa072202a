#include "base/os/libraries.h"

#include <dlfcn.h>
#include <link.h>

void *os_library_open(const char *name) {
  return dlopen(name, RTLD_LAZY);
}

void *os_library_find(const char *name) {
  return dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

void os_library_close(void *library) {
  dlclose(library);
}

void *os_library_symbol(void *library, const char *name) {
  return dlsym(library, name);
}

const char *os_library_path(void *library) {
  struct link_map *loaded = NULL;
  return dlinfo(library, RTLD_DI_LINKMAP, (void *)&loaded) == 0 ? loaded->l_name : NULL;
}

const char *os_library_path_at(const void *address) {
  Dl_info library;
  return dladdr(address, &library) ? library.dli_fname : NULL;
}

const char *os_library_error(void) {
  return dlerror();
}
