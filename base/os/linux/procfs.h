/* What /proc says about processes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define OWN_EXECUTABLE "/proc/self/exe"

struct process_stat {
  char name[16]; /* of its program, cut short */
  char state;
  uint64_t threads;
  pid_t parent;
  bool forked;         /* and has not called exec since */
  uint64_t start_time; /* clock ticks since boot */
  uint64_t mapped_bytes;
};

/* A process whose first thread has ended looks like a zombie too. */
static inline bool procfs_has_ended(const struct process_stat *stat) {
  return stat->state == 'Z' && stat->threads <= 1;
}

/* Whether /proc is mounted, and numbers processes as this one does. */
bool procfs_is_usable(void);
/* In both, pid 0 means this process. */
char *procfs_read(pid_t pid, const char *name, size_t *length);
bool procfs_stat(pid_t pid, struct process_stat *stat);
/* Its id in its own namespace, which is what getpid tells it. */
pid_t procfs_own_pid(pid_t pid);
