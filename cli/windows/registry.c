#include "cli/windows/registry.h"

#include "base/os/windows/win32.h"

enum { LONGEST_TEXT = 32768 };

static HKEY open_key(const char *key) {
  HKEY opened = NULL;
  return RegOpenKeyExA(HKEY_LOCAL_MACHINE, key, 0, KEY_READ, &opened) == ERROR_SUCCESS ? opened
                                                                                       : NULL;
}

static int error_from(LSTATUS status) {
  return status == ERROR_SUCCESS ? 0 : error_of((DWORD)status);
}

void registry_names(const char *key, bool only_zeros, struct strings *names) {
  HKEY opened = open_key(key);
  FREED wchar_t *name = must(calloc(LONGEST_TEXT, sizeof *name));
  if (!opened)
    return;
  for (DWORD at = 0; RegEnumValueW(opened, at, name, &(DWORD){LONGEST_TEXT - 1}, NULL, NULL, NULL,
                                   NULL) == ERROR_SUCCESS;
       at++) {
    DWORD number = 1;
    RegGetValueW(opened, NULL, name, RRF_RT_REG_DWORD, NULL, &number, &(DWORD){sizeof number});
    if (!only_zeros || !number)
      APPEND(*names, must(narrow(name)));
  }
  RegCloseKey(opened);
}

char *registry_text(const char *key, const char *name) {
  FREED wchar_t *wide_key = must(widen(key));
  FREED wchar_t *wide_name = must(widen(name));
  FREED wchar_t *text = must(calloc(LONGEST_TEXT, sizeof *text));
  LSTATUS status = RegGetValueW(HKEY_LOCAL_MACHINE, wide_key, wide_name, RRF_RT_REG_SZ, NULL, text,
                                &(DWORD){LONGEST_TEXT * sizeof *text});
  return status == ERROR_SUCCESS ? must(narrow(text)) : NULL;
}

int registry_set(const char *key, const char *name, const char *text) {
  FREED wchar_t *wide_key = must(widen(key));
  FREED wchar_t *wide_name = must(widen(name));
  FREED wchar_t *wide = widen(text);
  if (!wide)
    return error_from(RegSetKeyValueW(HKEY_LOCAL_MACHINE, wide_key, wide_name, REG_DWORD,
                                      &(DWORD){0}, sizeof(DWORD)));
  return error_from(RegSetKeyValueW(HKEY_LOCAL_MACHINE, wide_key, wide_name, REG_SZ, wide,
                                    (DWORD)((wcslen(wide) + 1) * sizeof *wide)));
}

int registry_remove(const char *key, const char *name) {
  FREED wchar_t *wide_key = must(widen(key));
  FREED wchar_t *wide_name = must(widen(name));
  return error_from(RegDeleteKeyValueW(HKEY_LOCAL_MACHINE, wide_key, wide_name));
}

/* Windows itself refuses to delete one that has keys. */
void registry_remove_if_empty(const char *key) {
  struct strings names = {0};
  registry_names(key, false, &names);
  if (!names.count)
    RegDeleteKeyA(HKEY_LOCAL_MACHINE, key);
  strings_free(&names);
}
