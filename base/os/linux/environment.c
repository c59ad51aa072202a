#include "base/os/environment.h"

#include <stdlib.h>
#include <unistd.h>

bool os_set_variable(const char *name, const char *value) {
  return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

char *const *os_variables(void) {
  static char *const none[] = {NULL};
  return environ ? environ : none;
}

void os_clear_variables(void) {
  clearenv();
}
