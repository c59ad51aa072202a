#include "base/os/paths.h"

#include "base/files.h"
#include "base/os/directories.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

char *os_use_slashes(char *path) {
  return path;
}

char *os_native_path(const char *path) {
  return strdup(path);
}

char *os_loadable_path(const char *path) {
  return strdup(path);
}

bool os_can_spell(const char *text) {
  (void)text;
  return true;
}

bool os_is_absolute(const char *path) {
  return *path == '/';
}

bool os_names_a_host(const char *path) {
  (void)path;
  return false;
}

char *os_absolute_path(const char *path) {
  if (os_is_absolute(path))
    return strdup(path);
  char *directory = os_current_directory();
  char *joined = NULL;
  if (directory &&
      asprintf(&joined, "%s/%s", directory, path + (starts_with(path, "./") ? 2 : 0)) < 0)
    joined = NULL;
  free(directory);
  return joined;
}

char *os_real_path(const char *path) {
  return realpath(path, NULL);
}

bool os_may(enum access_kind kind, const char *path) {
  static const int modes[] = {
      [MAY_FIND] = F_OK, [MAY_READ] = R_OK, [MAY_WRITE] = W_OK, [MAY_EXECUTE] = X_OK};
  return access(path, modes[kind]) == 0;
}

bool os_has_access_list(const char *path) {
  return getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
}

bool os_rename_in(int directory, const char *from, const char *to) {
  return renameat(directory, from, directory, to) == 0;
}

bool os_remove_in(int directory, const char *name) {
  return unlinkat(directory, name, 0) == 0;
}

bool os_pattern_matches(const char *pattern, const char *text) {
  return fnmatch(pattern, text, 0) == 0;
}

void os_find_paths(const char *pattern, void (*visit)(const char *path, void *context),
                   void *context) {
  glob_t found = {0};
  glob(pattern, 0, NULL, &found);
  for (size_t at = 0; at < found.gl_pathc; at++)
    visit(found.gl_pathv[at], context);
  globfree(&found);
}
