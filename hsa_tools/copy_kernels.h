/* The kernels with which HIP and OpenCL copy and fill. Their arguments tell what they move. */
#pragma once

#include "format/records.h"

enum copy_kernel {
  NO_COPY_KERNEL,
  COPY_KERNEL_LINEAR,
  COPY_KERNEL_ALIGNED,
  COPY_KERNEL_RECTANGLE,
  COPY_KERNEL_TO_IMAGE,
  COPY_KERNEL_FROM_IMAGE,
  COPY_KERNEL_IMAGES,
  COPY_KERNEL_UNKNOWN,
  FILL_KERNEL_LINEAR,
  FILL_KERNEL_RECTANGLE,
  FILL_KERNEL_UNKNOWN,
  RUNTIME_KERNEL, /* any other of theirs */
};

/* `name` may be NULL. */
enum copy_kernel copy_kernel_named(const char *name);
enum gtap_command_kind copy_kernel_kind(enum copy_kernel kernel);

enum { COPY_ARGUMENT_WORDS = 16 };

struct copy_extent {
  uint64_t source; /* 0 for an image */
  uint64_t target;
  uint64_t bytes; /* GTAP_UNKNOWN if the arguments are not laid out as in any known release */
};

/* `items` is the grid's first side. */
struct copy_extent copy_kernel_extent(enum copy_kernel kernel,
                                      const uint64_t words[COPY_ARGUMENT_WORDS], uint64_t items);
