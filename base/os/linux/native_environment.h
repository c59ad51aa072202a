/* The inline function of base/os/environment.h. */
#pragma once

#include <stdlib.h>

static inline const char *os_variable(const char *name) {
  return secure_getenv(name);
}
