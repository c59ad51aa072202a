#include "cli/launch/windows/descendants.h"

#include "base/files.h"
#include "base/os/paths.h"
#include "base/os/processes.h"
#include "base/os/windows/children.h"
#include "base/os/windows/modules.h"
#include "base/os/windows/security.h"
#include "cli/launch/surroundings.h"
#include "cli/runtimes/table.h"
#include "recorder/clock.h"
#include "support/exceptions.h"
#include "support/units.h"

#include <psapi.h>

struct process_ending ending_of(HANDLE process) {
  DWORD code = 0;
  GetExitCodeProcess(process, &code);
  int signal = is_crash_code(code) ? SIGNAL_SEGV : 0;
  return (struct process_ending){(int)code, code == CODE_OF_CTRL_C ? SIGNAL_INT : signal};
}

static struct strings read_list(char *(*read)(uint32_t, size_t *), uint32_t pid) {
  size_t length = 0;
  OWNED char *texts = read(pid, &length);
  return strings_from_bytes(texts, length);
}

static void read_variables(struct sighting *sighting) {
  struct strings all = read_list(os_process_variables, sighting->pid);
  FOR_EACH_RUNTIME (runtime)
    sighting->uses[runtime->api].lost_variable = all.count && !names_collector(&all, runtime);
  sighting->variables = all.count ? recording_variables_of(&all) : own_recording_variables();
  strings_free(&all);
}

static char *executable_of(HANDLE process) {
  wchar_t path[PATH_MAX];
  return QueryFullProcessImageNameW(process, 0, path, &(DWORD){PATH_MAX}) ? plain_path(path) : NULL;
}

struct library_taker {
  struct watch *watch;
  struct sighting *sighting;
};

static bool take_library(const char *path, void *context) {
  const struct library_taker *taker = context;
  watch_add_library(taker->watch, taker->sighting, path);
  return false;
}

/* Every process is kept, since the file of one that failed to start can tell why. */
static void look_into(struct watch *watch, const struct job_member *member, bool is_first_look) {
  BOOL has_32_bits = FALSE;
  struct process_status status = {0};
  IsWow64Process(member->process, &has_32_bits);
  os_process_status(member->pid, &status);
  struct sighting sighting = {.pid = member->pid,
                              .own_pid = member->pid,
                              .start_time = status.start_time,
                              .arguments = read_list(os_process_arguments, member->pid),
                              .executable = executable_of(member->process),
                              .is_elevated = is_elevated(member->process),
                              .has_32_bits = has_32_bits};
  visit_modules(member->process, take_library, &(struct library_taker){watch, &sighting});
  read_variables(&sighting);
  FOR_EACH_RUNTIME (runtime)
    watch->collector_seen |= sighting.uses[runtime->api].has_collector;
  /* Of a process that has ended meanwhile, little can be read. */
  bool is_whole =
      sighting.arguments.count && WaitForSingleObject(member->process, 0) == WAIT_TIMEOUT;
  if (sighting.executable && !sighting.arguments.count)
    strings_add(&sighting.arguments, sighting.executable);
  if (sighting.executable && (is_first_look || is_whole))
    watch_keep(watch, &sighting);
  else
    sighting_free(&sighting);
}

static void add_member(struct descendants *descendants, uint32_t pid) {
  const DWORD least = SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION;
  FOR_EACH (member, descendants->members)
    if (member->pid == pid)
      return;
  HANDLE process = OpenProcess(least | PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, pid);
  struct job_member member = {pid, process ? process : OpenProcess(least, FALSE, pid), 0};
  if (!member.process)
    return;
  APPEND(descendants->members, member);
  look_into(descendants->watch, &member, true);
}

static void drop_ended_members(struct descendants *descendants) {
  size_t kept = 0;
  FOR_EACH (member, descendants->members) {
    if (WaitForSingleObject(member->process, 0) == WAIT_TIMEOUT) {
      descendants->members.items[kept++] = *member;
      continue;
    }
    struct ended_process end = {member->pid, ending_of(member->process), clock_ticks()};
    if (end.pid != descendants->result->command.pid &&
        (end.ending.signal || is_loader_code((uint32_t)end.ending.status)))
      APPEND(descendants->result->descendants, end);
    CloseHandle(member->process);
  }
  descendants->members.count = kept;
}

void descendants_begin(struct descendants *descendants, HANDLE command) {
  descendants->job = CreateJobObjectW(NULL, NULL);
  descendants->news = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 1);
  JOBOBJECT_ASSOCIATE_COMPLETION_PORT port = {.CompletionPort = descendants->news};
  SetInformationJobObject(descendants->job, JobObjectAssociateCompletionPortInformation, &port,
                          sizeof port);
  set_job_to_kill(descendants->job, true);
  descendants->watch->is_blind = !AssignProcessToJobObject(descendants->job, command);
  add_member(descendants, GetProcessId(command));
}

/* A message has the process's id in place of a pointer. */
void descendants_follow(struct descendants *descendants, DWORD ms) {
  DWORD message = 0;
  OVERLAPPED *pid = NULL;
  for (; GetQueuedCompletionStatus(descendants->news, &message, &(ULONG_PTR){0}, &pid, ms); ms = 0)
    if (message == JOB_OBJECT_MSG_NEW_PROCESS)
      add_member(descendants, (uint32_t)(uintptr_t)pid);
  drop_ended_members(descendants);
}

void descendants_sample(struct descendants *descendants) {
  FOR_EACH (member, descendants->members) {
    DWORD size = 0;
    if (EnumProcessModulesEx(member->process, &(HMODULE){NULL}, sizeof(HMODULE), &size,
                             LIST_MODULES_ALL) &&
        size / sizeof(HMODULE) > member->most_libraries) {
      member->most_libraries = size / sizeof(HMODULE);
      look_into(descendants->watch, member, false);
    }
  }
}

/* The system starts these for a program that needs a console, or under Wine a desktop. */
static bool is_of_system(HANDLE process) {
  OWNED char *path = executable_of(process);
  return path && library_is_one_of("conhost.exe,explorer.exe", path);
}

void descendants_finish(struct descendants *descendants) {
  descendants_follow(descendants, 0);
  FOR_EACH (member, descendants->members) {
    struct process_status status;
    if (!is_of_system(member->process) && os_process_status(member->pid, &status))
      APPEND(descendants->result->survivors,
             (struct living_process){member->pid, status.start_time});
    CloseHandle(member->process);
  }
  set_job_to_kill(descendants->job, false);
  CloseHandle(descendants->job);
  CloseHandle(descendants->news);
  free(descendants->members.items);
}
