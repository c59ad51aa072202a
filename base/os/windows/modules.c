#include "base/os/windows/modules.h"

#include <psapi.h>

enum { MOST_MODULES = 2048 };

char *module_path(HANDLE process, HMODULE module) {
  FREED wchar_t *path = calloc(PATH_MAX, sizeof *path);
  if (!path)
    return NULL;
  DWORD length = process == GetCurrentProcess()
                     ? GetModuleFileNameW(module, path, PATH_MAX)
                     : GetModuleFileNameExW(process, module, path, PATH_MAX);
  return length ? plain_path(path) : NULL;
}

bool visit_modules(HANDLE process, bool (*visit)(const char *path, void *context), void *context) {
  FREED HMODULE *modules = (HMODULE *)calloc(MOST_MODULES, sizeof(HMODULE));
  DWORD size = 0;
  if (!modules || !EnumProcessModulesEx(process, modules, MOST_MODULES * sizeof(HMODULE), &size,
                                        LIST_MODULES_ALL))
    return false;
  for (size_t at = 0; at < MIN(size / sizeof(HMODULE), MOST_MODULES); at++) {
    FREED char *path = module_path(process, modules[at]);
    if (path && visit(path, context))
      return true;
  }
  return false;
}
