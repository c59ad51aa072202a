/* Between gputap's UTF-8 and Windows' UTF-16. */
#include "base/files.h"
#include "base/os/environment.h"
#include "base/os/paths.h"
#include "base/os/windows/win32.h"

#include <wchar.h>

#define WITHOUT_LIMIT L"\\\\?\\"
#define SHARE_WITHOUT_LIMIT L"\\\\?\\UNC"

/* A directory's name must leave room for a file's of 12 characters. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 };

void free_pointed_to(void *variable) {
  void *memory = NULL;
  memcpy((void *)&memory, variable, sizeof memory);
  KEEPING_ERRNO(free(memory));
}

wchar_t *widen(const char *text) {
  int count = text ? MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0) : 0;
  wchar_t *wide = count ? calloc((size_t)count, sizeof *wide) : NULL;
  if (wide)
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
  return wide;
}

char *narrow(const wchar_t *text) {
  int size = text ? WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL) : 0;
  char *bytes = size ? malloc((size_t)size) : NULL;
  if (bytes)
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
  return bytes;
}

/* Replaces the names of base/os/names.h, as a new string. A drive alone means its root. */
static char *spelled_out(const char *path) {
  static const char *const names[] = {"%TEMP%", "%ProgramFiles%"};
  const char *start = "";
  for (size_t at = 0; at < COUNT_OF(names) && !*start; at++) {
    if (!starts_with(path, names[at]))
      continue;
    FREED char *variable = strndup(names[at] + 1, strlen(names[at]) - 2);
    const char *value = variable ? os_variable(variable) : NULL;
    /* Left as it is, the path would lead into the current directory. */
    errno = ENOENT;
    if (!value || !*value)
      return NULL;
    start = value;
    path += strlen(names[at]);
  }
  char *whole = NULL;
  bool is_drive = strlen(path) == 2 && path[1] == ':';
  return asprintf(&whole, "%s%s%s", start, path, is_drive ? "/" : "") < 0 ? NULL : whole;
}

static void put_before(wchar_t *path, size_t replaced, const wchar_t *start) {
  wmemmove(path + wcslen(start), path + replaced, wcslen(path + replaced) + 1);
  wmemcpy(path, start, wcslen(start));
}

wchar_t *wide_path(const char *path) {
  errno = ENOENT;
  FREED char *spelled = path && *path ? spelled_out(path) : NULL;
  FREED wchar_t *given = widen(spelled);
  if (given && *given == L'/')
    *given = L'\\'; /* or Wine would look on its host */
  DWORD count = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
  wchar_t *full = count ? calloc(count + wcslen(SHARE_WITHOUT_LIMIT), sizeof *full) : NULL;
  if (!full || GetFullPathNameW(given, count, full, NULL) <= LONGEST_PLAIN_PATH)
    return full;
  if (full[1] == L':')
    put_before(full, 0, WITHOUT_LIMIT);
  else if (full[2] != L'?' && full[2] != L'.')
    put_before(full, 1, SHARE_WITHOUT_LIMIT);
  return full;
}

char *plain_path(const wchar_t *path) {
  char *plain = narrow(path);
  if (!plain)
    return NULL;
  os_use_slashes(plain);
  if (starts_with(plain, "//?/UNC/"))
    memmove(plain + 1, plain + strlen("//?/UNC"), strlen(plain) - strlen("//?/UNC") + 1);
  else if (starts_with(plain, "//?/") && is_windows_path(plain + strlen("//?/")))
    memmove(plain, plain + strlen("//?/"), strlen(plain) - strlen("//?/") + 1);
  return plain;
}

char **pointers_into(char *texts, size_t length) {
  char **pointers = texts ? (char **)calloc(length + 1, sizeof *pointers) : NULL;
  for (size_t at = 0, count = 0; pointers && at < length; at += strlen(texts + at) + 1)
    pointers[count++] = texts + at;
  return pointers;
}

/* Without a lock, since threads may be ended anywhere. A race only keeps a text twice. */
const char *lasting_text(char *text) {
  static struct kept_text {
    struct kept_text *next;
    char *text;
  } * all;
  for (const struct kept_text *known = LOAD_ACQUIRE(all); text && known; known = known->next) {
    if (strcmp(known->text, text) == 0) {
      free(text);
      return known->text;
    }
  }
  struct kept_text *kept = text ? malloc(sizeof *kept) : NULL;
  if (kept) {
    kept->text = text;
    PUSH_ATOMICALLY(all, kept, next);
  }
  return text;
}
