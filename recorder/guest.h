/* Manners for code that runs inside someone else's process. */
#pragma once

#include "base/macros.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>

#define KEEPING_ERRNO(...)                                                                         \
  do {                                                                                             \
    int kept_errno = errno;                                                                        \
    __VA_ARGS__;                                                                                   \
    errno = kept_errno;                                                                            \
  } while (0)

/* Runs `function` in the child after each fork. */
#define AFTER_FORK(function)                                                                       \
  __attribute__((constructor)) static void register_##function(void) {                             \
    pthread_atfork(NULL, NULL, function);                                                          \
  }                                                                                                \
  struct needs_a_semicolon

/* So that a child gets what `lock` guards in a consistent state. */
#define HOLD_ACROSS_FORKS(lock)                                                                    \
  static void take_##lock(void) {                                                                  \
    pthread_mutex_lock(&(lock));                                                                   \
  }                                                                                                \
  static void give_##lock(void) {                                                                  \
    pthread_mutex_unlock(&(lock));                                                                 \
  }                                                                                                \
  __attribute__((constructor)) static void register_##lock(void) {                                 \
    pthread_atfork(take_##lock, give_##lock, give_##lock);                                         \
  }                                                                                                \
  struct needs_a_semicolon

/* Brackets system calls: errno is kept, and the thread cannot be cancelled holding our locks. */
struct guest_visit {
  int saved_errno;
  int cancel_state;
};

static inline struct guest_visit guest_enter(void) {
  struct guest_visit visit = {.saved_errno = errno};
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &visit.cancel_state);
  return visit;
}

static inline void guest_leave(struct guest_visit visit) {
  pthread_setcancelstate(visit.cancel_state, NULL);
  errno = visit.saved_errno;
}

/* For exit handlers. Gives up soon, since a signal handler may have called exit() on the very
 * thread that holds the lock. */
bool guest_lock_at_exit(pthread_mutex_t *lock);

/* Writes it all, or sets errno. A closed pipe or a file-size limit raises no signal. */
bool guest_write(int descriptor, const char *bytes, size_t length);

/* Whether guest_log prints. */
extern bool guest_logs;

/* One line on standard error: always, for a failure that no result file can tell of; or only when
 * the user asked for a log. Neither can raise a signal. */
PRINTF_LIKE(1) void guest_warn(const char *format, ...);
#define guest_log(...) (guest_logs ? guest_warn(__VA_ARGS__) : (void)0)
