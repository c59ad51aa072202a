#include "recorder/libraries.h"
#include "recorder/guest.h"

#include <stdlib.h>
#include <string.h>

struct paths {
  char **items;
  size_t count;
};

static bool collect_path(const char *path, void *context) {
  struct paths *paths = context;
  if (!strchr(path, '/'))
    return false;
  char **items = realloc(paths->items, (paths->count + 1) * sizeof *items);
  if (items) {
    paths->items = items;
    items[paths->count++] = strdup(path);
  }
  return !items;
}

bool libraries_find(bool (*visit)(void *handle, const char *path, void *context), void *context) {
  /* Opening a library from inside the walk would take the dynamic linker's locks out of order. */
  struct paths paths = {0};
  struct guest_visit visit_of_linker = guest_enter();
  os_visit_libraries(collect_path, &paths);
  bool found = false;
  for (size_t at = 0; at < paths.count; at++) {
    void *handle = found || !paths.items[at] ? NULL : os_library_find(paths.items[at]);
    if (handle) {
      found = visit(handle, paths.items[at], context);
      os_library_close(handle);
    }
    free(paths.items[at]);
  }
  free(paths.items);
  os_library_error(); /* our failed look-ups are not the program's */
  guest_leave(visit_of_linker);
  return found;
}

const char *libraries_pin(const void *address) {
  const char *path = os_library_path_at(address);
  if (path && !os_library_pin(path))
    os_library_error();
  return path;
}
