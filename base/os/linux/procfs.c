#include "base/os/linux/procfs.h"

#include "base/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_FILE = 16 << 20, PF_FORKNOEXEC = 0x40 };
/* Field numbers from proc(5). */
enum {
  STATE_FIELD = 3,
  PARENT_FIELD = 4,
  FLAGS_FIELD = 9,
  THREADS_FIELD = 20,
  START_TIME_FIELD = 22,
  MAPPED_BYTES_FIELD = 23
};

bool procfs_is_usable(void) {
  char own[16] = "";
  return readlink("/proc/self", own, sizeof own - 1) > 0 &&
         strtoul(own, NULL, 10) == (unsigned long)getpid();
}

char *procfs_read(pid_t pid, const char *name, size_t *length) {
  char path[128];
  if (pid)
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
  else
    snprintf(path, sizeof path, "/proc/self/%s", name);
  return read_file(path, LARGEST_FILE, length);
}

bool procfs_stat(pid_t pid, struct process_stat *stat) {
  char *text = procfs_read(pid, "stat", NULL);
  /* The name before it may itself hold spaces and brackets. */
  const char *at = text ? strrchr(text, ')') : NULL;
  const char *name = at ? strchr(text, '(') : NULL;
  if (name)
    snprintf(stat->name, sizeof stat->name, "%.*s", (int)(at - name - 1), name + 1);
  int field = STATE_FIELD;
  for (; at && field <= MAPPED_BYTES_FIELD && (at = strchr(at, ' ')); field++) {
    uint64_t number = strtoull(++at, NULL, 10);
    if (field == STATE_FIELD)
      stat->state = *at;
    else if (field == PARENT_FIELD)
      stat->parent = (pid_t)number;
    else if (field == FLAGS_FIELD)
      stat->forked = number & PF_FORKNOEXEC;
    else if (field == THREADS_FIELD)
      stat->threads = number;
    else if (field == START_TIME_FIELD)
      stat->start_time = number;
    else if (field == MAPPED_BYTES_FIELD)
      stat->mapped_bytes = number;
  }
  free(text);
  return field > MAPPED_BYTES_FIELD;
}

pid_t procfs_own_pid(pid_t pid) {
  static const char key[] = "\nNSpid:";
  char *text = procfs_read(pid, "status", NULL);
  char *at = text ? strstr(text, key) : NULL;
  /* One id for each namespace, the innermost last. */
  for (at = at ? at + strlen(key) : NULL; at && *at == '\t';)
    pid = (pid_t)strtoul(at + 1, &at, 10);
  free(text);
  return pid;
}
