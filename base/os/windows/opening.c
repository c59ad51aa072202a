#include "base/os/windows/opening.h"

#include "base/os/machine.h"
#include "base/os/paths.h"
#include "base/os/windows/security.h"

enum { SHARED_WITH_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

HANDLE handle_of(int descriptor) {
  if (descriptor == OS_STANDARD_ERROR)
    return GetStdHandle(STD_ERROR_HANDLE);
  return LongToHandle(descriptor); // NOLINT(performance-no-int-to-ptr)
}

int descriptor_of(HANDLE handle) {
  return succeeded(handle != INVALID_HANDLE_VALUE) ? HandleToLong(handle) : -1;
}

bool should_try_again(unsigned *attempts) {
  enum { MOST_ATTEMPTS = 7 };
  if (GetLastError() != ERROR_SHARING_VIOLATION || *attempts == MOST_ATTEMPTS)
    return false;
  Sleep(1U << ++*attempts);
  return true;
}

int open_existing(const char *path, DWORD access, DWORD flags) {
  FREED wchar_t *wide = wide_path(path);
  if (!wide)
    return -1;
  int file = -1;
  unsigned attempts = 0;
  do
    file = descriptor_of(CreateFileW(wide, access, SHARED_WITH_ALL, NULL, OPEN_EXISTING,
                                     flags | FILE_FLAG_BACKUP_SEMANTICS, NULL));
  while (file < 0 && should_try_again(&attempts));
  return file;
}

/* Without the flag, a link of that name would be followed. */
static int open_new(const char *path, bool is_private, DWORD flags) {
  FREED wchar_t *wide = wide_path(path);
  if (!wide || (is_private && !private_access()))
    return -1;
  return descriptor_of(CreateFileW(wide, GENERIC_READ | GENERIC_WRITE | WRITE_DAC, SHARED_WITH_ALL,
                                   is_private ? private_access() : NULL, CREATE_NEW,
                                   flags | FILE_FLAG_OPEN_REPARSE_POINT, NULL));
}

void choose_unique_name(char *path) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789";
  uint8_t random[16];
  os_random(random);
  for (size_t at = 0; at < strlen("XXXXXX"); at++)
    path[strlen(path) - 1 - at] = letters[random[at] % strlen(letters)];
}

int open_unique(char *path, DWORD flags) {
  int file = -1;
  do
    choose_unique_name(path);
  while ((file = open_new(path, true, flags)) < 0 && errno == EEXIST);
  return file;
}

char *path_of_descriptor(int descriptor) {
  DWORD count = GetFinalPathNameByHandleW(handle_of(descriptor), NULL, 0, 0);
  FREED wchar_t *path = succeeded(count > 0) ? calloc(count + 1, sizeof *path) : NULL;
  if (!path || !succeeded(GetFinalPathNameByHandleW(handle_of(descriptor), path, count + 1, 0) > 0))
    return NULL;
  return plain_path(path);
}

/* Not every drive can tell a handle's path. An entry stays until its handle's number is used again.
 */
static struct open_directory {
  struct open_directory *next;
  int descriptor;
  const char *path;
} * directories;

static struct open_directory *entry_of(int descriptor) {
  struct open_directory *entry = LOAD_ACQUIRE(directories);
  while (entry && entry->descriptor != descriptor)
    entry = entry->next;
  return entry;
}

int open_directory(const char *path) {
  int descriptor = open_existing(path, FILE_READ_ATTRIBUTES | READ_CONTROL, 0);
  struct open_directory *entry = entry_of(descriptor);
  if (descriptor >= 0 && !entry && (entry = calloc(1, sizeof *entry))) {
    entry->descriptor = descriptor;
    PUSH_ATOMICALLY(directories, entry, next);
  }
  if (entry)
    entry->path = lasting_text(strdup(path));
  return descriptor;
}

char *path_in(int directory, const char *name) {
  if (directory == OS_CURRENT_DIRECTORY)
    return strdup(name);
  const struct open_directory *entry = entry_of(directory);
  char *path = NULL;
  errno = ENOMEM;
  return entry && entry->path && asprintf(&path, "%s/%s", entry->path, name) >= 0 ? path : NULL;
}

int os_open_for_reading(const char *path) {
  return open_existing(path, GENERIC_READ, 0);
}

int os_open_stream(const char *path) {
  return open_existing(path, GENERIC_READ, 0);
}

int os_open_scratch(const char *directory) {
  char path[PATH_MAX + sizeof "/.gputap-XXXXXX"];
  snprintf(path, sizeof path, "%.*s/.gputap-XXXXXX", PATH_MAX, directory);
  return open_unique(path, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

int os_open_in(int directory, const char *name, enum open_mode mode) {
  FREED char *path = path_in(directory, name);
  struct file_status status;
  if (mode == OPEN_NEW_PRIVATE || mode == OPEN_NEW_PUBLIC)
    return path ? open_new(path, mode == OPEN_NEW_PRIVATE, 0) : -1;
  if (!path || !os_link_status(path, &status))
    return -1;
  errno = ELOOP;
  if (status.is_link)
    return -1;
  return open_existing(path, mode == OPEN_TO_READ ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE, 0);
}
