#include "recorder/guest.h"

#include "base/os/files.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool guest_logs;
static uintptr_t main_thread;

struct guest_visit guest_enter(void) {
  int saved_errno = errno;
  bool is_main = os_is_main_thread();
  if (is_main)
    STORE_RELAXED(main_thread, os_thread_self());
  return (struct guest_visit){saved_errno, os_hold_interruptions(!is_main)};
}

bool guest_may_be_interrupted(void) {
  return LOAD_RELAXED(main_thread) == os_thread_self();
}

void guest_leave(struct guest_visit visit) {
  os_restore_interruptions(visit.interruptions);
  errno = visit.saved_errno;
}

void guest_warn(const char *format, ...) {
  struct guest_visit visit = guest_enter();
  char line[1024];
  size_t length = (size_t)snprintf(line, sizeof line, "gputap[%" PRIu32 "]: ", os_process_id());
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
