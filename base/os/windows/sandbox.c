#include "base/os/sandbox.h"

#include "base/os/windows/children.h"
#include "base/os/windows/sandbox_child.h"

enum { POLL_MS = 10, MOST_MS_TO_START = 2000 };

/* Both processes have it mapped. */
struct sandbox_channel {
  uintptr_t function; /* from the start of the executable */
  HANDLE asked;
  HANDLE answered;
  char question[SANDBOX_TEXT_SIZE];
  char answer[SANDBOX_TEXT_SIZE];
};

static struct sandbox_channel *map_channel(int channel) {
  return MapViewOfFile(handle_of(channel), FILE_MAP_WRITE, 0, 0, sizeof(struct sandbox_channel));
}

static LONG WINAPI die_quietly(EXCEPTION_POINTERS *exception) {
  (void)exception;
  return TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
}

void sandbox_serve(const char *channel) {
  struct sandbox_channel *shared = map_channel((int)strtol(channel, NULL, 10));
  if (!shared)
    exit(EXIT_FAILURE);
  char *address = (char *)GetModuleHandleW(NULL) + shared->function;
  void (*function)(const char *, char *) = (void (*)(const char *, char *))function_at(address);
  AddVectoredExceptionHandler(TRUE, die_quietly);
  while (SignalObjectAndWait(shared->answered, shared->asked, INFINITE, FALSE) == WAIT_OBJECT_0)
    function(shared->question, shared->answer);
  exit(EXIT_SUCCESS);
}

static uint64_t cpu_ns_of(HANDLE process) {
  FILETIME unused;
  FILETIME user = {0};
  GetProcessTimes(process, &unused, &unused, &unused, &user);
  return ns_of(user);
}

/* Wine does not count another process's time, so the time that passes has a limit too. */
static bool wait_for_answer(HANDLE process, const struct sandbox_channel *shared,
                            uint64_t most_ms) {
  enum { WAITING_FACTOR = 40 };
  const HANDLE awaited[] = {shared->answered, process};
  uint64_t before = cpu_ns_of(process);
  for (uint64_t waited_ms = 0; waited_ms < WAITING_FACTOR * most_ms; waited_ms += POLL_MS) {
    DWORD outcome = WaitForMultipleObjects(COUNT_OF(awaited), awaited, FALSE, POLL_MS);
    if (outcome != WAIT_TIMEOUT || cpu_ns_of(process) - before > most_ms * NS_PER_MS)
      return outcome == WAIT_OBJECT_0;
  }
  return false;
}

/* The child's first answer says that it is ready. */
static bool start(struct os_sandbox *sandbox, struct sandbox_channel *shared) {
  char number[16];
  snprintf(number, sizeof number, "%d", sandbox->channel);
  shared->function = (uintptr_t)sandbox->function - (uintptr_t)GetModuleHandleW(NULL);
  shared->asked = CreateEventW(NULL, FALSE, FALSE, NULL);
  shared->answered = CreateEventW(NULL, FALSE, FALSE, NULL);
  HANDLE inherited[] = {handle_of(sandbox->channel), shared->asked, shared->answered};
  HANDLE process = start_helper(&(struct helper_start){
      .arguments = (const char *[]){"gputap", SANDBOX_SUBCOMMAND, number, NULL},
      .inherited = inherited,
      .inherited_count = COUNT_OF(inherited)});
  sandbox->process = HandleToLong(process);
  return process && wait_for_answer(process, shared, MOST_MS_TO_START);
}

static bool ask(struct os_sandbox *sandbox, struct sandbox_channel *shared, const char *question) {
  if (strlen(question) >= SANDBOX_TEXT_SIZE || (!sandbox->process && !start(sandbox, shared)))
    return false;
  stpcpy(shared->question, question);
  return SetEvent(shared->asked) &&
         wait_for_answer(handle_of(sandbox->process), shared, sandbox->most_ms);
}

bool os_sandbox_call(struct os_sandbox *sandbox, const char *question,
                     char answer[SANDBOX_TEXT_SIZE]) {
  if (!sandbox->channel)
    sandbox->channel = HandleToLong(CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE,
                                                       0, sizeof(struct sandbox_channel), NULL));
  struct sandbox_channel *shared = map_channel(sandbox->channel);
  bool is_answered = shared && ask(sandbox, shared, question);
  if (is_answered)
    snprintf(answer, SANDBOX_TEXT_SIZE, "%.*s", SANDBOX_TEXT_SIZE - 1, shared->answer);
  UnmapViewOfFile(shared);
  if (!is_answered)
    os_sandbox_stop(sandbox);
  return is_answered;
}

void os_sandbox_stop(struct os_sandbox *sandbox) {
  struct sandbox_channel *shared = sandbox->channel ? map_channel(sandbox->channel) : NULL;
  if (!shared)
    return;
  TerminateProcess(handle_of(sandbox->process), EXIT_FAILURE);
  const HANDLE handles[] = {handle_of(sandbox->process), handle_of(sandbox->channel), shared->asked,
                            shared->answered};
  for (size_t at = 0; at < COUNT_OF(handles); at++)
    CloseHandle(handles[at]);
  UnmapViewOfFile(shared);
  sandbox->process = sandbox->channel = 0;
}
