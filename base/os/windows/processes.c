#include "base/os/processes.h"

#include "base/files.h"
#include "base/os/environment.h"
#include "base/os/paths.h"
#include "base/os/windows/command_line.h"
#include "base/os/windows/modules.h"
#include "base/os/windows/security.h"

#include <winternl.h>

/* Where a process's parameters have the fields that <winternl.h> leaves out. */
enum { VARIABLES_OFFSET = 0x80, VARIABLES_SIZE_OFFSET = 0x3f0, LARGEST_VARIABLES = 16 << 20 };

uint32_t os_process_id(void) {
  return GetCurrentProcessId();
}

uint32_t os_parent_id(void) {
  struct process_status status;
  return os_process_status(0, &status) ? status.parent : 0;
}

char *os_executable_path(void) {
  FREED char *as_started = module_path(GetCurrentProcess(), NULL);
  return os_real_path(as_started);
}

/* Without the suffix, which users do not type. */
const char *os_program_name(void) {
  FREED char *path = module_path(GetCurrentProcess(), NULL);
  const char *name = path ? base_name(path) : "";
  const char *suffix = strrchr(name, '.');
  const char *kept = lasting_text(strndup(name, suffix ? (size_t)(suffix - name) : SIZE_MAX));
  return kept ? kept : "";
}

uint32_t os_user_id(void) {
  return own_user_number();
}

char *os_user_name(void) {
  wchar_t name[257];
  return GetUserNameW(name, &(DWORD){COUNT_OF(name)}) ? narrow(name) : NULL;
}

char *os_home_directory(const char *user_name) {
  const char *home = user_name ? NULL : os_variable("USERPROFILE");
  return home ? os_use_slashes(strdup(home)) : NULL;
}

/* An elevated program was started by someone who has those rights. */
bool os_is_privileged(void) {
  return false;
}

static HANDLE open_process(uint32_t id, DWORD rights) {
  return OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | rights, FALSE, id ? id : os_process_id());
}

static bool read_basics(HANDLE process, PROCESS_BASIC_INFORMATION *basics) {
  return NT_SUCCESS(
      NtQueryInformationProcess(process, ProcessBasicInformation, basics, sizeof *basics, NULL));
}

static uint64_t start_time_of(HANDLE process) {
  FILETIME start = {0};
  FILETIME unused;
  return GetProcessTimes(process, &start, &unused, &unused, &unused) ? wall_ns_of(start) : 0;
}

bool os_process_status(uint32_t id, struct process_status *status) {
  HANDLE process = open_process(id, 0);
  PROCESS_BASIC_INFORMATION basics;
  if (!succeeded(process != NULL))
    return false;
  bool is_known = read_basics(process, &basics);
  if (is_known)
    *status = (struct process_status){(uint32_t)basics.InheritedFromUniqueProcessId,
                                      start_time_of(process)};
  CloseHandle(process);
  return is_known;
}

enum presence os_process_presence(uint32_t id, uint64_t start_time) {
  HANDLE process = id ? open_process(id, SYNCHRONIZE) : NULL;
  if (!process)
    return id && GetLastError() == ERROR_ACCESS_DENIED ? PROCESS_HIDDEN : PROCESS_GONE;
  bool is_it = WaitForSingleObject(process, 0) == WAIT_TIMEOUT &&
               (!start_time || start_time_of(process) == start_time);
  CloseHandle(process);
  if (!is_it)
    return PROCESS_GONE;
  return start_time ? PROCESS_RUNNING : PROCESS_HIDDEN;
}

static bool read_from(HANDLE process, const void *address, size_t offset, void *to, size_t size) {
  return ReadProcessMemory(process, (const char *)address + offset, to, size, NULL);
}

/* New memory, with two zeros after it. */
static wchar_t *read_text(HANDLE process, const void *address, size_t size) {
  wchar_t *text = calloc(size / sizeof *text + 3, sizeof *text);
  if (text && read_from(process, address, 0, text, size))
    return text;
  free(text);
  return NULL;
}

static wchar_t *read_command_line(HANDLE process, const void *parameters) {
  RTL_USER_PROCESS_PARAMETERS known;
  return read_from(process, parameters, 0, &known, sizeof known)
             ? read_text(process, known.CommandLine.Buffer, known.CommandLine.Length)
             : NULL;
}

static wchar_t *read_variables(HANDLE process, const void *parameters) {
  void *address = NULL;
  size_t size = 0;
  return read_from(process, parameters, VARIABLES_OFFSET, (void *)&address, sizeof address) &&
                 read_from(process, parameters, VARIABLES_SIZE_OFFSET, &size, sizeof size)
             ? read_text(process, address, MIN(size, LARGEST_VARIABLES))
             : NULL;
}

static wchar_t *read_parameter(uint32_t id, wchar_t *(*read)(HANDLE, const void *)) {
  HANDLE process = open_process(id, PROCESS_VM_READ);
  PROCESS_BASIC_INFORMATION basics;
  PEB block;
  if (!process)
    return NULL;
  bool is_found = read_basics(process, &basics) &&
                  read_from(process, basics.PebBaseAddress, 0, &block, sizeof block);
  wchar_t *text = is_found ? read(process, block.ProcessParameters) : NULL;
  CloseHandle(process);
  return text;
}

char *os_process_arguments(uint32_t id, size_t *length) {
  FREED wchar_t *others = id ? read_parameter(id, read_command_line) : NULL;
  FREED char *line = narrow(id ? others : GetCommandLineW());
  char *words = line ? command_line_split(line, length) : NULL;
  return words && *length ? os_use_slashes(words) : words;
}

/* Names have no case, and come out in capitals. Those that begin with `=` are cmd's own notes. */
static char *narrow_variables(const wchar_t *block, size_t *length) {
  const wchar_t *end = block;
  while (*end)
    end += wcslen(end) + 1;
  char *texts = malloc(3 * (size_t)(end - block) + 1);
  *length = 0;
  for (const wchar_t *at = block; texts && at < end; at += wcslen(at) + 1) {
    FREED char *entry = *at == L'=' ? NULL : narrow(at);
    for (char *letter = entry; letter && *letter && *letter != '='; letter++)
      *letter = (char)(*letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter);
    if (entry)
      *length = (size_t)(stpcpy(texts + *length, entry) + 1 - texts);
  }
  return texts;
}

char *os_process_variables(uint32_t id, size_t *length) {
  FREED wchar_t *others = id ? read_parameter(id, read_variables) : NULL;
  wchar_t *block = id ? others : GetEnvironmentStringsW();
  char *texts = block ? narrow_variables(block, length) : NULL;
  if (block && !id)
    FreeEnvironmentStringsW(block);
  return texts;
}

int os_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
  (void)before;
  (void)in_parent;
  (void)in_child;
  return 0;
}
