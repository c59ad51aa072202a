/* What a kernel's descriptor says of its registers, which hardware hands out in blocks, and of the
 * mode that it runs in. */
#pragma once

#include "format/records.h"

/* GTAP_UNKNOWN where the descriptor does not say, or the architecture is not known here. */
struct registers {
  uint64_t vector;
  uint64_t scalar;
  uint64_t accumulators; /* of the vector registers */
  uint64_t wave_size;
  uint64_t paired_units; /* 1 in workgroup-processor mode, else 0 */
};

#define REGISTERS_UNKNOWN                                                                          \
  ((struct registers){GTAP_UNKNOWN, GTAP_UNKNOWN, GTAP_UNKNOWN, GTAP_UNKNOWN, GTAP_UNKNOWN})

/* `descriptor` is the kernel's 64 bytes, and `architecture` a name such as gfx906. */
struct registers registers_from_descriptor(const uint8_t *descriptor, const char *architecture);
