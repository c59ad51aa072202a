#include "base/os/libraries.h"

#include "base/os/stacks.h"
#include "base/os/threads.h"
#include "base/os/windows/images.h"
#include "base/os/windows/modules.h"

static _Thread_local char last_error[PATH_MAX];
static uint64_t library_changes = 1;

static bool is_path(const char *name) {
  return strpbrk(name, "/\\");
}

static wchar_t *wide_name(const char *name) {
  return is_path(name) ? wide_path(name) : widen(name);
}

any_function loaded_function(const wchar_t *library, const char *name) {
  HMODULE module = GetModuleHandleW(library);
  return module ? (any_function)GetProcAddress(module, name) : NULL;
}

/* Without the error mode, a damaged DLL would bring up a message box. */
void *os_library_open(const char *name) {
  FREED wchar_t *wide = wide_name(name);
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  HMODULE library =
      wide ? LoadLibraryExW(wide, NULL, is_path(name) ? LOAD_WITH_ALTERED_SEARCH_PATH : 0) : NULL;
  if (!succeeded(library != NULL))
    snprintf(last_error, sizeof last_error, "%s: %s", name, strerror(errno));
  SetThreadErrorMode(mode, NULL);
  return library;
}

static void *find(const char *name, DWORD flags) {
  FREED wchar_t *wide = wide_name(name);
  HMODULE library = NULL;
  return wide && GetModuleHandleExW(flags, wide, &library) ? library : NULL;
}

void *os_library_find(const char *name) {
  return find(name, 0);
}

bool os_library_pin(const char *name) {
  return find(name, GET_MODULE_HANDLE_EX_FLAG_PIN);
}

void os_library_close(void *library) {
  FreeLibrary(library);
}

bool os_visit_libraries(bool (*visit)(const char *path, void *context), void *context) {
  return visit_modules(GetCurrentProcess(), visit, context);
}

static void CALLBACK count_change(ULONG reason, const void *library, void *context) {
  (void)reason;
  (void)library;
  (void)context;
  FETCH_ADD(library_changes, 1);
}

static void watch_libraries(void) {
  typedef LONG NTAPI registrar(ULONG, __typeof__(&count_change), void *, void **);
  registrar *watch = LOADED_FUNCTION(registrar *, L"ntdll.dll", "LdrRegisterDllNotification");
  if (watch)
    watch(0, count_change, NULL, &(void *){NULL});
}

uint64_t os_library_changes(void) {
  static struct os_once once;
  os_call_once(&once, watch_libraries);
  return LOAD_RELAXED(library_changes);
}

unsigned long long os_libraries_ever_loaded(void) {
  return os_library_changes();
}

void *os_library_symbol(void *library, const char *name) {
  return address_of((any_function)GetProcAddress(library, name));
}

const char *os_library_path(void *library) {
  return lasting_text(module_path(GetCurrentProcess(), library));
}

const char *os_library_path_at(const void *address) {
  void *library = image_at(address);
  return library ? os_library_path(library) : NULL;
}

const char *os_library_error(void) {
  const char *error = *last_error ? lasting_text(strdup(last_error)) : NULL;
  *last_error = '\0';
  return error;
}
