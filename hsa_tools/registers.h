/* The registers that a kernel is given, which hardware hands out in blocks. */
#pragma once

#include <stdint.h>

/* GTAP_UNKNOWN for an architecture whose block sizes are not known here. */
struct registers {
  uint64_t vector;
  uint64_t scalar;
};

/* `descriptor` is the kernel's 64 bytes, and `architecture` a name such as gfx906. */
struct registers registers_from_descriptor(const uint8_t *descriptor, const char *architecture);
