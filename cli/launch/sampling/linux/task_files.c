#include "cli/launch/sampling/linux/task_files.h"

#include "base/macros.h"
#include "cli/launch/sampling/linux/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TEXT_SIZE = 256 };

static bool read_text(struct task_files *files, enum task_file file, char text[TEXT_SIZE]) {
  static const char *const names[] = {[TASK_SCHEDSTAT] = "schedstat",
                                      [TASK_SYSCALL] = "syscall",
                                      [TASK_STAT] = "stat",
                                      [TASK_COMM] = "comm"};
  int descriptor = files->descriptors[file] - 1;
  if (descriptor < 0) {
    snprintf(text, TEXT_SIZE, "/proc/%u/task/%u/%s", files->pid, files->tid, names[file]);
    if ((descriptor = open(text, O_RDONLY | O_CLOEXEC)) < 0)
      return false;
    if (file != TASK_COMM && descriptor_may_stay(descriptor, false))
      files->descriptors[file] = descriptor + 1;
  }
  ssize_t length = pread(descriptor, text, TEXT_SIZE - 1, 0);
  if (!files->descriptors[file])
    KEEPING_ERRNO(close(descriptor));
  text[MAX(length, 0)] = '\0';
  return length >= 0;
}

void task_files_close(struct task_files *files) {
  for (enum task_file file = 0; file < TASK_FILE_COUNT; file++)
    if (files->descriptors[file])
      close(files->descriptors[file] - 1);
  memset(files->descriptors, 0, sizeof files->descriptors);
}

bool task_read_times(struct task_files *files, struct thread_times *times) {
  char text[TEXT_SIZE];
  return read_text(files, TASK_SCHEDSTAT, text) && parse_thread_times(text, times);
}

int task_read_call(struct task_files *files, struct blocked_call *call) {
  char text[TEXT_SIZE];
  if (!read_text(files, TASK_SYSCALL, text))
    return errno;
  if (!parse_blocked_call(text, call))
    return ENOTSUP;
  return call->is_running || call->sp ? 0 : ESRCH;
}

char task_read_state(struct task_files *files) {
  char text[TEXT_SIZE];
  const char *name_end = read_text(files, TASK_STAT, text) ? strrchr(text, ')') : NULL;
  if (!name_end || name_end[1] != ' ' || strchr("ZXx", name_end[2]))
    return '\0';
  return name_end[2];
}

bool task_read_name(struct task_files *files, char name[16]) {
  char text[TEXT_SIZE];
  if (!read_text(files, TASK_COMM, text) || !*text)
    return false;
  snprintf(name, 16, "%.*s", (int)strlen(text) - 1, text);
  return true;
}

/* A release is built with headers that are older than these. All architectures share the numbers.
 */
enum { NUMBER_OF_IO_URING_ENTER = 426, NUMBER_OF_CLONE3 = 435, NUMBER_OF_EPOLL_PWAIT2 = 441 };

/* GTAP_STATE_COUNT if the call does not tell. */
static enum gtap_thread_state state_in_call(const struct blocked_call *call) {
  switch (call->number) {
    /* With no descriptors, these are ways to sleep. */
#ifdef SYS_select
  case SYS_select:
#endif
  case SYS_pselect6:
    return (int)call->arguments[0] ? GTAP_IN_IO : GTAP_SLEEPING;
#ifdef SYS_poll
  case SYS_poll:
#endif
  case SYS_ppoll:
    return (int)call->arguments[1] ? GTAP_IN_IO : GTAP_SLEEPING;
#ifdef SYS_epoll_wait
  case SYS_epoll_wait:
  case SYS_open:
#endif
  case NUMBER_OF_EPOLL_PWAIT2:
  case NUMBER_OF_IO_URING_ENTER:
    /* clang-format off */
  case SYS_read: case SYS_readv: case SYS_pread64: case SYS_preadv: case SYS_preadv2:
  case SYS_write: case SYS_writev: case SYS_pwrite64: case SYS_pwritev: case SYS_pwritev2:
  case SYS_recvfrom: case SYS_recvmsg: case SYS_recvmmsg: case SYS_accept: case SYS_accept4:
  case SYS_sendto: case SYS_sendmsg: case SYS_sendmmsg: case SYS_connect: case SYS_epoll_pwait:
  case SYS_fsync: case SYS_fdatasync: case SYS_sync: case SYS_syncfs: case SYS_msync:
  case SYS_sendfile: case SYS_splice: case SYS_copy_file_range: case SYS_io_getevents:
  case SYS_openat: case SYS_getdents64: case SYS_newfstatat:
    return GTAP_IN_IO;
  case SYS_futex: case SYS_nanosleep: case SYS_clock_nanosleep: case SYS_wait4: case SYS_waitid:
    /* clang-format on */
#ifdef SYS_vfork
  case SYS_vfork:
#endif
  case NUMBER_OF_CLONE3:
  case SYS_clone:
    return GTAP_SLEEPING;
  default:
    return GTAP_STATE_COUNT;
  }
}

enum gtap_thread_state task_blocked_state(struct task_files *files,
                                          const struct blocked_call *call) {
  enum gtap_thread_state state = state_in_call(call);
  if (state != GTAP_STATE_COUNT)
    return state;
  return task_read_state(files) == 'D' ? GTAP_IN_IO : GTAP_SLEEPING;
}
