/* Wine calls every process elevated, so the loader would never read OPENCL_LAYERS there. With
 * AS_ORDINARY_USER set, its one question about that goes unanswered. */
#include "base/os/windows/images.h"

static BOOL WINAPI refuse(void) {
  return FALSE;
}

static void replace_import(char *base, const IMAGE_IMPORT_DESCRIPTOR *import, const char *name) {
  const uint64_t *names = (const void *)(base + import->OriginalFirstThunk);
  any_function *functions = (void *)(base + import->FirstThunk);
  for (size_t at = 0; names[at]; at++) {
    if (IMAGE_SNAP_BY_ORDINAL64(names[at]) || strcmp(base + names[at] + sizeof(WORD), name) != 0)
      continue;
    VirtualProtect((void *)&functions[at], sizeof *functions, PAGE_READWRITE, &(DWORD){0});
    functions[at] = (any_function)refuse;
  }
}

__attribute__((constructor)) static void hide_elevation(void) {
  char *base = (char *)GetModuleHandleW(L"OpenCL.dll");
  if (!base || !getenv("AS_ORDINARY_USER"))
    return;
  DWORD table =
      headers_of(base)->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  for (const IMAGE_IMPORT_DESCRIPTOR *import = (void *)(base + table); import->Name; import++)
    replace_import(base, import, "GetTokenInformation");
}
