/* The inline functions of base/os/clocks.h. */
#pragma once

#include "base/macros.h"

#include <stdint.h>

uint64_t windows_counter_ns(void);
uint64_t windows_thread_cpu_ns(void);
uint64_t windows_wall_ns(void);

static inline uint64_t os_steady_ns(void) {
  return windows_counter_ns();
}

static inline uint64_t os_raw_ns(void) {
  return windows_counter_ns();
}

static inline uint64_t os_thread_cpu_ns(void) {
  return windows_thread_cpu_ns();
}

static inline uint64_t os_wall_ns(void) {
  return windows_wall_ns();
}
