#include "base/os/spawn.h"

#include "base/os/clocks.h"
#include "base/os/files.h"
#include "base/os/paths.h"
#include "base/os/processes.h"
#include "base/os/threads.h"
#include "base/os/windows/children.h"
#include "base/os/windows/command_line.h"
#include "base/os/windows/opening.h"

#include <io.h>

enum { POLL_MS = 5, PIPE_BYTES = 1 << 20 };

static HANDLE helpers;

/* A program may start others outside the job, as it could without gputap. */
bool set_job_to_kill(HANDLE job, bool kills) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
      .BasicLimitInformation.LimitFlags =
          JOB_OBJECT_LIMIT_BREAKAWAY_OK | (kills ? JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE : 0U)};
  return succeeded(
      SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits));
}

static void make_job(void) {
  helpers = CreateJobObjectW(NULL, NULL);
  set_job_to_kill(helpers, true);
}

static HANDLE create_helper(const struct helper_start *start, STARTUPINFOEXW *startup) {
  static struct os_once once;
  FREED char *own = start->path ? NULL : os_executable_path();
  FREED char *line = command_line_join(start->arguments);
  FREED wchar_t *wide_line = widen(line);
  FREED wchar_t *path = wide_path(start->path ? start->path : own);
  PROCESS_INFORMATION child;
  if (!path || !wide_line ||
      !succeeded(CreateProcessW(path, wide_line, NULL, NULL, TRUE, EXTENDED_STARTUPINFO_PRESENT,
                                NULL, NULL, &startup->StartupInfo, &child)))
    return NULL;
  os_call_once(&once, make_job);
  AssignProcessToJobObject(helpers, child.hProcess);
  CloseHandle(child.hThread);
  return child.hProcess;
}

HANDLE start_helper(const struct helper_start *start) {
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(NULL, 1, 0, &size);
  FREED LPPROC_THREAD_ATTRIBUTE_LIST list = malloc(size);
  if (!list || !succeeded(InitializeProcThreadAttributeList(list, 1, 0, &size)))
    return NULL;
  for (size_t at = 0; at < start->inherited_count; at++)
    SetHandleInformation(start->inherited[at], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, (void *)start->inherited,
                            start->inherited_count * sizeof(HANDLE), NULL, NULL);
  STARTUPINFOEXW startup = {{.cb = sizeof startup,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = start->streams[0],
                             .hStdOutput = start->streams[1],
                             .hStdError = start->streams[2]},
                            list};
  HANDLE process = create_helper(start, &startup);
  for (size_t at = 0; at < start->inherited_count; at++)
    SetHandleInformation(start->inherited[at], HANDLE_FLAG_INHERIT, 0);
  DeleteProcThreadAttributeList(list);
  return process;
}

/* Takes what has come, and never waits. Closes the pipe once there has been enough. */
static void read_output(const struct helper_program *program, HANDLE *pipe, size_t *total) {
  char bytes[1 << 14];
  DWORD count = 0;
  while (*pipe && PeekNamedPipe(*pipe, NULL, 0, NULL, &count, NULL) && count &&
         ReadFile(*pipe, bytes, sizeof bytes, &count, NULL)) {
    program->take_output(bytes, count, program->context);
    if ((*total += count) >= program->most_output) {
      CloseHandle(*pipe);
      *pipe = NULL;
    }
  }
}

/* Waits for the process, not for the pipe: a driver's own children may keep that open. */
static int wait_for(const struct helper_program *program, HANDLE process, HANDLE *pipe) {
  uint64_t began = os_steady_ns();
  size_t total = 0;
  for (bool has_ended = false; !has_ended;) {
    has_ended = WaitForSingleObject(process, POLL_MS) != WAIT_TIMEOUT;
    read_output(program, pipe, &total);
    if (!has_ended && program->limit_ns && os_steady_ns() - began > program->limit_ns) {
      TerminateProcess(process, EXIT_FAILURE);
      return ETIMEDOUT;
    }
  }
  return 0;
}

int os_run_helper(const struct helper_program *program, struct process_ending *ending) {
  HANDLE pipe = NULL;
  HANDLE output = NULL;
  *ending = (struct process_ending){0};
  if (!succeeded(CreatePipe(&pipe, &output, NULL, PIPE_BYTES)))
    return errno;
  HANDLE nowhere = handle_of(open_existing(OS_NULL_DEVICE, GENERIC_READ | GENERIC_WRITE, 0));
  HANDLE process = start_helper(
      &(struct helper_start){program->path,
                             program->arguments,
                             {nowhere, output, program->with_errors ? output : nowhere},
                             (HANDLE[]){nowhere, output},
                             2});
  int error = errno;
  CloseHandle(nowhere);
  CloseHandle(output);
  if (process) {
    DWORD code = 0;
    error = wait_for(program, process, &pipe);
    GetExitCodeProcess(process, &code);
    ending->status = (int)code;
    CloseHandle(process);
  }
  if (pipe)
    CloseHandle(pipe);
  return error;
}

/* Few programs could open a file that is marked to be deleted, so this one stays until exit. */
static char helper_input[PATH_MAX];

__attribute__((destructor)) static void remove_helper_input(void) {
  if (*helper_input)
    os_remove_in(OS_CURRENT_DIRECTORY, helper_input);
}

int os_open_for_helper(char path[PATH_MAX]) {
  FREED char *name = os_absolute_path(OS_TEMPORARY_FILES "/gputap-XXXXXX");
  remove_helper_input();
  snprintf(helper_input, sizeof helper_input, "%s", name ? name : "");
  int file = name ? open_unique(helper_input, FILE_ATTRIBUTE_TEMPORARY) : -1;
  memcpy(path, helper_input, PATH_MAX);
  return file;
}

/* The current directory may be a stranger's, so no DLL is taken from there. */
FILE *os_become_helper(void) {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  SetDllDirectoryW(L"");
  FILE *out = _fdopen(_dup(_fileno(stdout)), "wb");
  _dup2(_fileno(stderr), _fileno(stdout));
  SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
  return out;
}
