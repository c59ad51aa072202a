#include "recorder/guest.h"

#include "base/os/files.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

bool guest_logs;
static pthread_t main_thread;

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))

/* By the system call, since the C library will not block its signal for cancelling, and one that is
 * on its way acts even where cancellation is disabled. */
static struct guest_visit enter_blocking(uint64_t signals) {
  struct guest_visit visit = {.saved_errno = errno};
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &signals, &visit.mask, sizeof signals);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &visit.cancel_state);
  return visit;
}

static struct guest_visit enter_blocking_all(void) {
  /* Blocked, a fault would kill a process that handles it. The last is for setuid. */
  return enter_blocking(~(SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGSYS) |
                          SIGNAL_BIT(SIGTRAP) | SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGILL) |
                          SIGNAL_BIT(__SIGRTMIN + 1)));
}

struct guest_visit guest_enter(void) {
  if (syscall(SYS_gettid) != getpid())
    return enter_blocking_all();
  STORE_RELAXED(main_thread, pthread_self());
  return enter_blocking(SIGNAL_BIT(__SIGRTMIN));
}

bool guest_may_be_interrupted(void) {
  return pthread_equal(LOAD_RELAXED(main_thread), pthread_self());
}

void guest_leave(struct guest_visit visit) {
  pthread_setcancelstate(visit.cancel_state, NULL);
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &visit.mask, NULL, sizeof visit.mask);
  errno = visit.saved_errno;
}

void guest_warn(const char *format, ...) {
  struct guest_visit visit = guest_enter();
  char line[1024];
  size_t length = (size_t)snprintf(line, sizeof line, "gputap[%d]: ", getpid());
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line + length, sizeof line - length, format, arguments);
  va_end(arguments);
  for (; line[length]; length++)
    if ((unsigned char)line[length] < ' ' || line[length] == '\x7f')
      line[length] = '?';
  line[length++] = '\n';
  os_write(OS_STANDARD_ERROR, line, length);
  guest_leave(visit);
}
