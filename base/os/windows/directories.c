#include "base/os/directories.h"

#include "base/files.h"
#include "base/os/paths.h"
#include "base/os/windows/opening.h"
#include "base/os/windows/security.h"

char *os_current_directory(void) {
  return os_absolute_path(".");
}

bool os_change_directory(const char *path) {
  FREED wchar_t *wide = wide_path(path);
  return wide && succeeded(SetCurrentDirectoryW(wide));
}

static char *joined(const char *directory, const char *name) {
  char *path = NULL;
  return asprintf(&path, "%s/%s", directory, name) < 0 ? NULL : path;
}

bool os_list_directory(const char *path, void (*visit)(const char *name, void *context),
                       void *context) {
  FREED char *all = joined(path, "*");
  FREED wchar_t *pattern = wide_path(all);
  WIN32_FIND_DATAW entry;
  if (!pattern)
    return false;
  HANDLE search = FindFirstFileW(pattern, &entry);
  if (!succeeded(search != INVALID_HANDLE_VALUE))
    return GetLastError() == ERROR_FILE_NOT_FOUND; /* an empty drive has not even "." */
  do {
    FREED char *name = narrow(entry.cFileName);
    if (name)
      visit(name, context);
  } while (FindNextFileW(search, &entry));
  FindClose(search);
  return true;
}

static bool make_directory(const char *path, SECURITY_ATTRIBUTES *access) {
  FREED wchar_t *wide = wide_path(path);
  return wide && succeeded(CreateDirectoryW(wide, access));
}

bool os_make_directory(const char *path) {
  return make_directory(path, NULL);
}

bool os_make_unique_directory(char *path) {
  choose_unique_name(path);
  return private_access() && make_directory(path, private_access());
}

bool os_remove_directory(const char *path) {
  FREED wchar_t *wide = wide_path(path);
  return wide && succeeded(RemoveDirectoryW(wide));
}

static void remove_entry(const char *name, void *directory) {
  FREED char *path =
      strcmp(name, ".") != 0 && strcmp(name, "..") != 0 ? joined(directory, name) : NULL;
  if (path)
    os_remove_tree(path);
}

void os_remove_tree(const char *path) {
  struct file_status status;
  if (os_link_status(path, &status) && status.is_directory)
    os_list_directory(path, remove_entry, (void *)path);
  if (!os_remove_directory(path))
    os_remove_in(OS_CURRENT_DIRECTORY, path);
}

bool os_is_planted(const struct file_status *directory, const struct file_status *entry) {
  return directory->permissions & OTHERS_WRITE && entry->owner &&
         entry->owner != directory->owner && entry->owner != own_user_number();
}

/* Anyone may write in most directories outside a profile, so another user's is no sign of a trap.
 * Only a link is. `path` is absolute. */
static bool reach(const char *path, bool may_make) {
  struct file_status entry;
  struct file_status directory;
  const char *name = base_name(path);
  FREED char *parent = name > path ? strndup(path, (size_t)(name - 1 - path)) : NULL;
  bool is_root = !parent || (os_names_a_host(path) && !strchr(parent + strlen("//"), '/'));
  if (is_root || !*name)
    return is_root || reach(parent, may_make);
  if (!reach(parent, may_make))
    return false;
  if (!os_link_status(path, &entry))
    return errno == EACCES ||
           (errno == ENOENT && may_make && (os_make_directory(path) || errno == EEXIST));
  bool is_planted =
      entry.is_link && os_path_status(parent, &directory) && os_is_planted(&directory, &entry);
  errno = is_planted ? ERROR_PLANTED : ENOTDIR;
  return !is_planted && !entry.is_regular;
}

int os_open_trusted_directory(const char *path, unsigned permissions) {
  FREED char *absolute = os_absolute_path(*path ? path : ".");
  if (!absolute || !reach(absolute, permissions != MAKE_NO_DIRECTORY))
    return -1;
  return open_directory(absolute);
}
