#pragma once

#include "base/macros.h"

#include <stdint.h>
#include <time.h>

static inline uint64_t now_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}
