#pragma once

#include "base/os/environment.h"

#include <stdlib.h>

/* An empty variable counts as unset. So does every variable in a setuid program. */
static inline const char *variable_or(const char *name, const char *fallback) {
  const char *value = os_variable(name);
  return value && *value ? value : fallback;
}
