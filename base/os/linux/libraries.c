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

bool os_library_pin(const char *name) {
  return dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

struct library_visitor {
  bool (*visit)(const char *path, void *context);
  void *context;
};

static int visit_library(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  const struct library_visitor *visitor = context;
  return visitor->visit(library->dlpi_name, visitor->context);
}

bool os_visit_libraries(bool (*visit)(const char *path, void *context), void *context) {
  return dl_iterate_phdr(visit_library, &(struct library_visitor){visit, context});
}

static int read_count(struct dl_phdr_info *library, size_t size, void *count) {
  (void)size;
  *(unsigned long long *)count = library->dlpi_adds;
  return 1;
}

unsigned long long os_libraries_ever_loaded(void) {
  unsigned long long count = 0;
  dl_iterate_phdr(read_count, &count);
  return count;
}

void *os_library_symbol(void *library, const char *name) {
  return dlsym(library, name);
}

const char *os_library_path_at(const void *address) {
  Dl_info library;
  return dladdr(address, &library) ? library.dli_fname : NULL;
}

const char *os_library_error(void) {
  return dlerror();
}
