#include "base/os/environment.h"

#include "base/os/processes.h"
#include "base/os/windows/win32.h"

static struct {
  char *texts;
  char **entries; /* NULL until they are asked for */
} listed;

const char *windows_variable(const char *name) {
  DWORD kept_error = GetLastError();
  FREED wchar_t *wide = widen(name);
  DWORD count = wide ? GetEnvironmentVariableW(wide, NULL, 0) : 0;
  FREED wchar_t *value = count ? calloc(count, sizeof *value) : NULL;
  if (value)
    GetEnvironmentVariableW(wide, value, count);
  SetLastError(kept_error);
  return lasting_text(narrow(value));
}

/* Each C library keeps a copy of the variables, from which a DLL's getenv reads. */
static void tell_c_libraries(const wchar_t *name, const wchar_t *value) {
  static const wchar_t *const libraries[] = {L"msvcrt.dll", L"ucrtbase.dll"};
  typedef int setter(const wchar_t *, const wchar_t *);
  for (size_t at = 0; at < COUNT_OF(libraries); at++) {
    setter *set = LOADED_FUNCTION(setter *, libraries[at], "_wputenv_s");
    if (set)
      set(name, value ? value : L"");
  }
}

bool os_set_variable(const char *name, const char *value) {
  FREED wchar_t *wide_name = widen(name);
  FREED wchar_t *wide_value = widen(value);
  if (!wide_name || (value && !wide_value))
    return false;
  free(listed.texts);
  free((void *)listed.entries);
  listed.texts = NULL;
  listed.entries = NULL;
  tell_c_libraries(wide_name, wide_value);
  return succeeded(SetEnvironmentVariableW(wide_name, wide_value)) || !value;
}

char *const *os_variables(void) {
  static char *const none[] = {NULL};
  size_t length = 0;
  if (!listed.entries) {
    listed.texts = os_process_variables(0, &length);
    listed.entries = pointers_into(listed.texts, length);
  }
  return listed.entries ? listed.entries : none;
}
