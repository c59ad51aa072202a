#include "base/os/exiting.h"

#include <stdlib.h>

const bool os_tears_down_threads = false;

bool os_is_torn_down(void) {
  return false;
}

bool os_at_exit(void (*handler)(void)) {
  return atexit(handler) == 0;
}

void os_exit_at_once(int status) {
  _Exit(status);
}
