#include "cli/launch/supervise.h"

#include "base/os/clocks.h"
#include "base/os/paths.h"
#include "base/os/processes.h"
#include "base/os/windows/command_line.h"
#include "base/os/windows/console.h"
#include "cli/launch/windows/descendants.h"
#include "cli/launch/windows/dlls.h"
#include "format/records.h"
#include "recorder/clock.h"
#include "support/units.h"

/* Dense at first, since a program that finds no GPU may live for milliseconds. */
enum {
  FIRST_SAMPLE_MS = 1,
  SEARCHING_SAMPLE_MS = 40,
  SETTLED_SAMPLE_MS = 250,
  DYING_CHILDREN_MS = 500
};

static struct {
  uint64_t ns; /* 0 until there is one */
  DWORD event;
} request_to_stop;

/* The console tells the command itself. If its window closes, Windows ends this process once the
 * handler returns, or after five seconds, so the time goes to finishing the results. */
static BOOL WINAPI note_request(DWORD event) {
  STORE_RELAXED(request_to_stop.event, event);
  STORE_RELEASE(request_to_stop.ns, os_steady_ns());
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
    Sleep(INFINITE);
  return TRUE;
}

static struct outside_causes outside_causes(void) {
  struct outside_causes causes = {.memory_kills = GTAP_UNKNOWN};
  uint64_t sent_ns = LOAD_ACQUIRE(request_to_stop.ns);
  DWORD event = LOAD_RELAXED(request_to_stop.event);
  if (!sent_ns)
    return causes;
  causes.sent_signal = SIGNAL_INT;
  causes.sent_before_ns = os_steady_ns() - sent_ns;
  stpcpy(causes.sender, event == CTRL_C_EVENT       ? "Ctrl-C"
                        : event == CTRL_BREAK_EVENT ? "Ctrl-Break"
                                                    : "a request to close its console");
  return causes;
}

/* Programs split their line by rules of their own, so the command gets its part of gputap's as it
 * was typed. Its words are the last ones there. */
static char *line_of(const struct program *program, char *const *arguments) {
  size_t length = 0;
  size_t before = 0;
  OWNED char *whole = must(narrow(GetCommandLineW()));
  OWNED char *words = must(command_line_split(whole, &length));
  for (size_t at = 0; at < length; at++)
    before += !words[at];
  for (char *const *word = arguments; *word; word++)
    before--;
  if (!program->needs_shell)
    return must(strdup(command_line_from(whole, before)));
  OWNED char *script = must(os_native_path(program->path));
  return format_text("cmd.exe /d /s /c \"\"%s\" %s\"", script,
                     command_line_from(whole, before + 1));
}

static HANDLE inheritable_stream(DWORD which) {
  HANDLE stream = GetStdHandle(which);
  SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return stream;
}

/* It is held until it is in the job, so that it starts nothing outside. */
static bool create(const struct program *program, char *const *arguments,
                   PROCESS_INFORMATION *child) {
  OWNED char *shell = path_in_system("cmd.exe", false);
  OWNED char *line = line_of(program, arguments);
  FREED wchar_t *path = must(wide_path(program->needs_shell ? shell : program->path));
  FREED wchar_t *wide_line = must(widen(line));
  STARTUPINFOW startup = {.cb = sizeof startup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inheritable_stream(STD_INPUT_HANDLE),
                          .hStdOutput = inheritable_stream(STD_OUTPUT_HANDLE),
                          .hStdError = inheritable_stream(STD_ERROR_HANDLE)};
  return succeeded(CreateProcessW(path, wide_line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL,
                                  &startup, child));
}

static void wait_for_command(struct descendants *descendants, HANDLE command) {
  DWORD interval = FIRST_SAMPLE_MS;
  uint64_t next_sample = 0;
  while (WaitForSingleObject(command, 0) == WAIT_TIMEOUT) {
    if (os_steady_ns() >= next_sample) {
      descendants_sample(descendants);
      interval = descendants->watch->collector_seen
                     ? SETTLED_SAMPLE_MS
                     : MIN(interval + (interval + 1) / 2, SEARCHING_SAMPLE_MS);
      next_sample = os_steady_ns() + (uint64_t)interval * NS_PER_MS;
    }
    descendants_follow(descendants, MIN(interval, SEARCHING_SAMPLE_MS));
  }
}

/* What stops a command often stops its children too, which must not count as still running. */
static void wait_for_dying_children(struct descendants *descendants) {
  uint64_t limit = os_steady_ns() + (uint64_t)DYING_CHILDREN_MS * NS_PER_MS;
  while (descendants->members.count && os_steady_ns() < limit)
    descendants_follow(descendants, FIRST_SAMPLE_MS);
}

static void see_through(const PROCESS_INFORMATION *child, struct descendants *descendants) {
  struct supervision *result = descendants->result;
  result->command.pid = child->dwProcessId;
  descendants_begin(descendants, child->hProcess);
  ResumeThread(child->hThread);
  wait_for_command(descendants, child->hProcess);
  result->command.ending = ending_of(child->hProcess);
  result->command.seen_ticks = clock_ticks();
  result->causes = outside_causes();
  if (result->command.ending.signal || result->causes.sent_signal)
    wait_for_dying_children(descendants);
  descendants_finish(descendants);
  CloseHandle(child->hThread);
  CloseHandle(child->hProcess);
}

bool supervise(const struct program *program, char *const *arguments,
               const struct sampling_plan *plan, struct watch *watch, struct supervision *result) {
  (void)plan;
  PROCESS_INFORMATION child;
  *result = (struct supervision){0};
  fflush(NULL);
  console_give_back();
  SetConsoleCtrlHandler(note_request, TRUE);
  if (create(program, arguments, &child))
    see_through(&child, &(struct descendants){.watch = watch, .result = result});
  else
    result->exec_error = errno;
  SetConsoleCtrlHandler(note_request, FALSE);
  console_take();
  return true;
}
