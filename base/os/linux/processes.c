#include "base/os/processes.h"

#include "base/os/linux/procfs.h"

#include <errno.h>
#include <pthread.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

uint32_t os_process_id(void) {
  return (uint32_t)getpid();
}

uint32_t os_parent_id(void) {
  return (uint32_t)getppid();
}

char *os_executable_path(void) {
  char *path = realpath(OWN_EXECUTABLE, NULL);
  if (path || access("/proc/self", F_OK) == 0)
    return path;
  const char *as_started = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
  return as_started ? realpath(as_started, NULL) : NULL;
}

const char *os_program_name(void) {
  return program_invocation_short_name;
}

uint32_t os_user_id(void) {
  return getuid();
}

char *os_user_name(void) {
  char texts[4096];
  struct passwd entry;
  struct passwd *user = NULL;
  getpwuid_r(getuid(), &entry, texts, sizeof texts, &user);
  return user ? strdup(user->pw_name) : NULL;
}

char *os_home_directory(const char *user_name) {
  char texts[4096];
  struct passwd entry;
  struct passwd *user = NULL;
  if (user_name)
    getpwnam_r(user_name, &entry, texts, sizeof texts, &user);
  else
    getpwuid_r(getuid(), &entry, texts, sizeof texts, &user);
  return user ? strdup(user->pw_dir) : NULL;
}

bool os_is_privileged(void) {
  return getauxval(AT_SECURE);
}

bool os_process_status(uint32_t id, struct process_status *status) {
  struct process_stat stat;
  if (!procfs_stat((pid_t)id, &stat))
    return false;
  *status = (struct process_status){(uint32_t)stat.parent, stat.start_time};
  return true;
}

enum presence os_process_presence(uint32_t id, uint64_t start_time) {
  struct process_stat stat;
  if ((pid_t)id <= 0 || (kill((pid_t)id, 0) != 0 && errno == ESRCH))
    return PROCESS_GONE;
  if (!procfs_is_usable() || !procfs_stat((pid_t)id, &stat))
    return kill((pid_t)id, 0) != 0 && errno == ESRCH ? PROCESS_GONE : PROCESS_HIDDEN;
  if (procfs_has_ended(&stat))
    return PROCESS_GONE;
  if (!start_time)
    return PROCESS_HIDDEN;
  return stat.start_time == start_time ? PROCESS_RUNNING : PROCESS_GONE;
}

char *os_process_arguments(uint32_t id, size_t *length) {
  return procfs_read((pid_t)id, "cmdline", length);
}

char *os_process_variables(uint32_t id, size_t *length) {
  return procfs_read((pid_t)id, "environ", length);
}

int os_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
  return pthread_atfork(before, in_parent, in_child);
}
