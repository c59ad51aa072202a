#include "base/os/paths.h"

#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/windows/opening.h"
#include "base/os/windows/patterns.h"

static char *replace_all(char *text, char old, char new) {
  for (char *at = text; at && (at = strchr(at, old)); at++)
    *at = new;
  return text;
}

char *os_use_slashes(char *path) {
  return replace_all(path, '\\', '/');
}

char *os_native_path(const char *path) {
  FREED wchar_t *wide = wide_path(path);
  return narrow(wide);
}

static bool fits_code_page(const wchar_t *text) {
  BOOL is_lossy = FALSE;
  if (GetACP() != CP_UTF8)
    WideCharToMultiByte(CP_ACP, WC_NO_BEST_FIT_CHARS, text, -1, NULL, 0, NULL, &is_lossy);
  return !is_lossy;
}

/* The OpenCL loader reads its variables in the system's code page. A directory's short name, if the
 * drive keeps those, fits any. The file keeps its own name, by which it is recognised. */
char *os_loadable_path(const char *path) {
  FREED wchar_t *whole = wide_path(path);
  if (!whole || fits_code_page(whole))
    return narrow(whole);
  wchar_t shortened[MAX_PATH] = L"";
  wcsrchr(whole, L'\\')[0] = L'\0';
  GetShortPathNameW(whole, shortened, COUNT_OF(shortened));
  FREED char *directory = *shortened && fits_code_page(shortened) ? narrow(shortened) : NULL;
  char *loadable = NULL;
  return directory && asprintf(&loadable, "%s\\%s", directory, base_name(path)) >= 0 ? loadable
                                                                                     : NULL;
}

bool os_can_spell(const char *text) {
  return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
}

bool os_is_absolute(const char *path) {
  return *path == '/' || is_windows_path(path);
}

bool os_names_a_host(const char *path) {
  return strspn(path, "/\\") > 1 || (strspn(path, "/\\") && path[1] == '?');
}

char *os_absolute_path(const char *path) {
  FREED wchar_t *wide = wide_path(path);
  return plain_path(wide);
}

char *os_real_path(const char *path) {
  int file = open_existing(path, FILE_READ_ATTRIBUTES, 0);
  if (file < 0)
    return NULL;
  char *real = path_of_descriptor(file);
  os_close(file);
  return real ? real : os_absolute_path(path);
}

bool os_may(enum access_kind kind, const char *path) {
  static const DWORD rights[] = {[MAY_FIND] = FILE_READ_ATTRIBUTES,
                                 [MAY_READ] = FILE_READ_DATA,
                                 [MAY_WRITE] = FILE_WRITE_DATA,
                                 [MAY_EXECUTE] = FILE_EXECUTE};
  int file = open_existing(path, rights[kind], 0);
  /* What another program holds is not forbidden, and a later failure will say so. */
  return file >= 0 ? os_close(file) : errno == error_of(ERROR_SHARING_VIOLATION);
}

/* The permissions of a file here are a summary of its list. */
bool os_has_access_list(const char *path) {
  (void)path;
  return false;
}

static wchar_t *wide_path_in(int directory, const char *name) {
  FREED char *path = path_in(directory, name);
  return path ? wide_path(path) : NULL;
}

bool os_rename_in(int directory, const char *from, const char *to) {
  FREED wchar_t *old = wide_path_in(directory, from);
  FREED wchar_t *new = wide_path_in(directory, to);
  unsigned attempts = 0;
  while (old && new) {
    if (succeeded(MoveFileExW(old, new, MOVEFILE_REPLACE_EXISTING)))
      return true;
    if (!should_try_again(&attempts))
      break;
  }
  return false;
}

bool os_remove_in(int directory, const char *name) {
  FREED wchar_t *path = wide_path_in(directory, name);
  return path && succeeded(DeleteFileW(path));
}

bool os_pattern_matches(const char *pattern, const char *text) {
  return pattern_matches(pattern, text);
}

struct matching_names {
  const char *pattern; /* in lower case */
  char **items;
  size_t count;
};

static void keep_if_matching(const char *name, void *context) {
  struct matching_names *names = context;
  FREED char *lower = strdup(name);
  if (!lower || (*name == '.' && *names->pattern != '.') ||
      !pattern_matches(names->pattern, in_lower_case(lower)))
    return;
  char **items = reallocarray((void *)names->items, names->count + 1, sizeof *items);
  if (items) {
    names->items = items;
    items[names->count] = strdup(name);
    names->count += items[names->count] != NULL;
  }
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

/* No file's name has a `*` or a `?`, so a name that was found is never taken for a pattern. */
void os_find_paths(const char *pattern, void (*visit)(const char *path, void *context),
                   void *context) {
  const char *wildcard = strpbrk(pattern, "*?");
  if (!wildcard) {
    if (os_exists(pattern))
      visit(pattern, context);
    return;
  }
  const char *slash = memrchr(pattern, '/', (size_t)(wildcard - pattern));
  const char *start = slash ? slash + 1 : pattern;
  const char *rest = wildcard + strcspn(wildcard, "/");
  FREED char *directory = strndup(pattern, (size_t)(start - pattern));
  FREED char *part = strndup(start, (size_t)(rest - start));
  if (!directory || !part)
    return;
  struct matching_names names = {.pattern = in_lower_case(part)};
  os_list_directory(*directory ? directory : ".", keep_if_matching, &names);
  qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
  for (size_t at = 0; at < names.count; at++) {
    char *path = NULL;
    if (asprintf(&path, "%s%s%s", directory, names.items[at], rest) >= 0) {
      os_find_paths(path, visit, context);
      free(path);
    }
    free(names.items[at]);
  }
  free((void *)names.items);
}
