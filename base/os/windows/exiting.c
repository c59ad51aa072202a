#include "base/os/exiting.h"

#include "base/files.h"
#include "base/os/threads.h"
#include "base/os/windows/images.h"

const bool os_tears_down_threads = true;

static struct exit_handler {
  struct exit_handler *earlier;
  void (*run)(void);
} * latest;

bool os_is_torn_down(void) {
  typedef BOOLEAN question(void);
  static question *is_shutting_down;
  if (!LOAD_RELAXED(is_shutting_down))
    STORE_RELAXED(is_shutting_down,
                  LOADED_FUNCTION(question *, L"ntdll.dll", "RtlDllShutdownInProgress"));
  return LOAD_RELAXED(is_shutting_down) && LOAD_RELAXED(is_shutting_down)();
}

static void run_handlers(void) {
  struct exit_handler *first = os_is_torn_down() ? NULL : EXCHANGE(latest, NULL);
  for (const struct exit_handler *handler = first; handler; handler = handler->earlier)
    handler->run();
}

/* A DLL's own atexit runs too late. The shared C libraries have a list for the program, which its
 * exit goes through first. */
static void register_with_c_libraries(void) {
  typedef int registrar(void (*)(void));
  registrar *const registrars[] = {LOADED_FUNCTION(registrar *, L"msvcrt.dll", "atexit"),
                                   LOADED_FUNCTION(registrar *, L"ucrtbase.dll", "_crt_atexit")};
  for (size_t at = 0; at < COUNT_OF(registrars); at++)
    if (registrars[at])
      registrars[at](run_handlers);
}

/* Otherwise it has a C library built in, as nvcc's programs do. */
static bool program_shares_c_library(void) {
  const char *base = (const char *)GetModuleHandleW(NULL);
  DWORD table =
      headers_of(base)->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  for (const IMAGE_IMPORT_DESCRIPTOR *import = (const void *)(base + table); table && import->Name;
       import++) {
    const char *name = base + import->Name;
    if (!_stricmp(name, "msvcrt.dll") || !_stricmp(name, "ucrtbase.dll") ||
        starts_with(name, "api-ms-win-crt-runtime"))
      return true;
  }
  return false;
}

bool os_at_exit(void (*handler)(void)) {
  static struct os_once once;
  struct exit_handler *added = malloc(sizeof *added);
  if (!added)
    return false;
  added->run = handler;
  PUSH_ATOMICALLY(latest, added, earlier);
  os_call_once(&once, register_with_c_libraries);
  return program_shares_c_library();
}

void os_exit_at_once(int status) {
  TerminateProcess(GetCurrentProcess(), (UINT)status);
  abort();
}
