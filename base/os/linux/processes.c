#include "base/os/processes.h"

#include "base/os/linux/procfs.h"

#include <errno.h>
#include <pthread.h>
#include <pwd.h>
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
  return realpath(OWN_EXECUTABLE, NULL);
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
  *status = (struct process_status){(uint32_t)stat.parent, stat.start_time, stat.state == 'Z'};
  return true;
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
