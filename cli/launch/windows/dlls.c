#include "cli/launch/windows/dlls.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/paths.h"
#include "base/os/windows/win32.h"
#include "cli/launch/windows/pe_file.h"
#include "options/options.h"

/* Windows makes these up itself, or picks them by the program's manifest. */
#define WITHOUT_A_FILE "api-ms-*,ext-ms-*,gdiplus.dll,msvc[mpr][89]0.dll,mfc[89]0*.dll"

struct dll_search {
  struct needed_dlls dlls;
  uint16_t machine;
  struct strings directories;
  struct strings names; /* that have been looked for */
};

static char *system_directory(UINT(WINAPI *ask)(wchar_t *, UINT)) {
  wchar_t directory[MAX_PATH] = L"";
  ask(directory, COUNT_OF(directory));
  return must(plain_path(directory));
}

char *path_in_system(const char *name, bool for_32_bits) {
  OWNED char *directory =
      system_directory(for_32_bits ? GetSystemWow64DirectoryW : GetSystemDirectoryW);
  return format_text("%s/%s", directory, name);
}

void add_path_directories(struct strings *directories) {
  OWNED char *list = must(strdup(variable_or("PATH", "")));
  for (char *rest = list, *entry; (entry = strsep(&rest, ";"));) {
    entry += *entry == '"';
    entry[strcspn(entry, "\"")] = '\0';
    if (*entry)
      strings_add(directories, os_use_slashes(entry));
  }
}

static bool is_new_name(struct dll_search *search, const char *name) {
  FOR_EACH (known, search->names)
    if (_stricmp(*known, name) == 0)
      return false;
  strings_add(&search->names, name);
  return true;
}

static void follow_imports(struct dll_search *search, const struct pe_file *file);

/* Windows passes over a DLL for another processor if it finds a better one. What the system's own
 * DLLs need is taken to be there. */
static void look_for(struct dll_search *search, const char *name) {
  OWNED char *unusable = NULL;
  OWNED char *in_system = path_in_system(name, search->machine == MACHINE_X86);
  FOR_EACH (directory, search->directories) {
    OWNED char *path =
        format_text("%s%s%s", *directory, ends_with(*directory, "/") ? "" : "/", name);
    struct pe_file file = pe_file_read(path);
    bool is_system = strcmp(path, in_system) == 0;
    bool fits = file.machine && (is_system || file.machine == search->machine);
    if (fits)
      strings_add(&search->dlls.found, path);
    else if (!unusable && os_exists(path))
      unusable = must(strdup(path));
    if (fits && !is_system)
      follow_imports(search, &file);
    strings_free(&file.imports);
    if (fits)
      return;
  }
  strings_add(unusable ? &search->dlls.unusable : &search->dlls.missing,
              unusable ? unusable : name);
}

static void follow_imports(struct dll_search *search, const struct pe_file *file) {
  FOR_EACH (name, file->imports)
    if (!library_is_one_of(WITHOUT_A_FILE, *name) && is_new_name(search, *name))
      look_for(search, *name);
}

struct needed_dlls needed_dlls_find(const char *program) {
  struct pe_file file = pe_file_read(program);
  struct dll_search search = {.machine = file.machine};
  APPEND(search.directories, must(strndup(program, (size_t)(base_name(program) - program))));
  APPEND(search.directories, path_in_system("", search.machine == MACHINE_X86));
  APPEND(search.directories, system_directory(GetWindowsDirectoryW));
  APPEND(search.directories, must(os_absolute_path(".")));
  add_path_directories(&search.directories);
  follow_imports(&search, &file);
  strings_free(&file.imports);
  strings_free(&search.directories);
  strings_free(&search.names);
  return search.dlls;
}

void needed_dlls_free(struct needed_dlls *dlls) {
  strings_free(&dlls->found);
  strings_free(&dlls->missing);
  strings_free(&dlls->unusable);
}
