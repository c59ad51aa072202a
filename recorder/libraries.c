#include "recorder/libraries.h"
#include "recorder/guest.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

struct paths {
  char **items;
  size_t count;
};

static int collect_path(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  struct paths *paths = context;
  if (!strchr(library->dlpi_name, '/'))
    return 0;
  char **items = realloc(paths->items, (paths->count + 1) * sizeof *items);
  if (items) {
    paths->items = items;
    items[paths->count++] = strdup(library->dlpi_name);
  }
  return !items;
}

bool libraries_find(bool (*visit)(void *handle, const char *path, void *context), void *context) {
  /* Opening a library from inside the walk would take the dynamic linker's locks out of order. */
  struct paths paths = {0};
  struct guest_visit visit_of_linker = guest_enter();
  dl_iterate_phdr(collect_path, &paths);
  bool found = false;
  for (size_t at = 0; at < paths.count; at++) {
    void *handle =
        found || !paths.items[at] ? NULL : dlopen(paths.items[at], RTLD_LAZY | RTLD_NOLOAD);
    if (handle) {
      found = visit(handle, paths.items[at], context);
      dlclose(handle);
    }
    free(paths.items[at]);
  }
  free(paths.items);
  dlerror(); /* our failed look-ups are not the program's */
  guest_leave(visit_of_linker);
  return found;
}

static int read_count(struct dl_phdr_info *library, size_t size, void *count) {
  (void)size;
  *(unsigned long long *)count = library->dlpi_adds;
  return 1;
}

unsigned long long libraries_ever_loaded(void) {
  unsigned long long count = 0;
  dl_iterate_phdr(read_count, &count);
  return count;
}

const char *libraries_pin(const void *address) {
  Dl_info library;
  if (!dladdr(address, &library))
    return NULL;
  if (!dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
    dlerror();
  return library.dli_fname;
}
