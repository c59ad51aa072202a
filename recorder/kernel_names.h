/* Kernels by name. Each variant of a name is described once, however often a program creates it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct kernel_name {
  uint64_t id;
  bool wanted; /* by the kernel filters */
  const char *text;
  uint64_t program; /* a hash; may be unknown */
  const char *options;
  uint64_t expiry; /* of its description */
};

/* The result lives as long as the process. NULL if it cannot be kept. */
const struct kernel_name *kernel_name_intern(const char *text);
/* The same, where it is known what the kernel was built from. `options` may be NULL. */
const struct kernel_name *kernel_name_intern_variant(const char *text, uint64_t program,
                                                     const char *options);

/* Whether to record a launch of this kernel, which may be NULL. Counts it as filtered if not. */
bool kernel_name_takes_launch(const struct kernel_name *name, uint64_t start);
