/* Manners for code that runs inside someone else's process. */
#pragma once

#include "base/macros.h"
#include "base/os/interruptions.h"
#include "base/os/processes.h"
#include "base/os/threads.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>

/* Runs `function` in the child after each fork. */
#define AFTER_FORK(function)                                                                       \
  __attribute__((constructor)) static void register_##function(void) {                             \
    os_on_fork(NULL, NULL, function);                                                              \
  }                                                                                                \
  struct needs_a_semicolon

/* Brackets system calls and the locks that are held round them. errno is kept, the thread cannot be
 * cancelled, and its signals wait.
 *
 * The main thread's signals do not wait. The kernel gives it those that are sent to the process,
 * and would pick another thread instead, such as the driver's, where a handler's longjmp is fatal.
 */
struct guest_visit {
  int saved_errno;
  struct interruption_state interruptions;
};

struct guest_visit guest_enter(void);
void guest_leave(struct guest_visit visit);
/* During a visit: whether this is the thread whose signals do not wait. */
bool guest_may_be_interrupted(void);

/* Whether guest_log prints. */
extern bool guest_logs;

/* One line on standard error: always, for a failure that no result file can tell of; or only when
 * the user asked for a log. Neither can raise a signal. */
PRINTF_LIKE(1) void guest_warn(const char *format, ...);
#define guest_log(...) (guest_logs ? guest_warn(__VA_ARGS__) : (void)0)
