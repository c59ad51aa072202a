#include "support/listing.h"

#include "base/os/directories.h"
#include "base/os/paths.h"

static void add_name(const char *name, void *names) {
  strings_add(names, name);
}

void list_paths(const char *pattern, struct strings *paths) {
  os_find_paths(pattern, add_name, paths);
}

bool list_directory(const char *path, struct strings *names) {
  if (!os_list_directory(path, add_name, names))
    return false;
  strings_sort(names);
  return true;
}
