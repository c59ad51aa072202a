#include "cli/launch/windows/search.h"

#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/paths.h"
#include "base/os/windows/win32.h"
#include "cli/launch/windows/dlls.h"

/* Tries the suffixes of programs, and the name itself if that has a suffix. */
static char *program_at(const char *stem) {
  static const char *const suffixes[] = {"", ".com", ".exe", ".bat", ".cmd"};
  for (size_t at = !strchr(base_name(stem), '.'); at < COUNT_OF(suffixes); at++) {
    OWNED char *path = format_text("%s%s", stem, suffixes[at]);
    struct file_status status;
    /* The Store's programs, such as Python, are links that only starting them can follow. */
    if (os_link_status(path, &status) && !status.is_directory)
      return os_absolute_path(path);
  }
  return NULL;
}

static char *search(const char *name) {
  struct strings directories = {0};
  char *path = NULL;
  if (NeedCurrentDirectoryForExePathW(L""))
    strings_add(&directories, ".");
  add_path_directories(&directories);
  FOR_EACH (directory, directories) {
    OWNED char *stem = format_text("%s/%s", *directory, name);
    path = path ? path : program_at(stem);
  }
  strings_free(&directories);
  return path;
}

char *program_find(const char *name) {
  return strpbrk(name, "/\\:") ? program_at(name) : search(name);
}
