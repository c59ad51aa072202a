/* The inline function of base/os/environment.h. */
#pragma once

const char *windows_variable(const char *name);

static inline const char *os_variable(const char *name) {
  return windows_variable(name);
}
