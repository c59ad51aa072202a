#include "base/os/interruptions.h"

#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))
#define CANCELLATION SIGNAL_BIT(__SIGRTMIN)
/* Blocked, a fault would kill a process that handles it. The last is for setuid. */
#define NEVER_BLOCKED                                                                              \
  (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGSYS) | SIGNAL_BIT(SIGTRAP) |           \
   SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGILL) | SIGNAL_BIT(__SIGRTMIN + 1))

/* By the system call, since the C library will not block its signal for cancelling, and one that is
 * on its way acts even where cancellation is disabled. */
struct interruption_state os_hold_interruptions(bool and_signals) {
  struct interruption_state state = {0};
  uint64_t signals = and_signals ? ~NEVER_BLOCKED : CANCELLATION;
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &signals, &state.mask, sizeof signals);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancel_state);
  return state;
}

void os_restore_interruptions(struct interruption_state state) {
  pthread_setcancelstate(state.cancel_state, NULL);
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &state.mask, NULL, sizeof state.mask);
}

bool os_is_main_thread(void) {
  return syscall(SYS_gettid) == getpid();
}

bool os_is_on_own_stack(void) {
  stack_t alternate;
  return sigaltstack(NULL, &alternate) == 0 && !(alternate.ss_flags & SS_ONSTACK);
}
