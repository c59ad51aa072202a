/* Kernels by name. Each name is described once, however often a program creates the kernel. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct kernel_name {
  uint64_t id;
  bool wanted; /* by the kernel filters */
  const char *text;
};

/* The result lives as long as the process. NULL if it cannot be kept. */
const struct kernel_name *kernel_name_intern(const char *text);

/* Whether to record a launch of this kernel, which may be NULL. Counts it as filtered if not. */
bool kernel_name_takes_launch(const struct kernel_name *name, uint64_t start);
