/* The records of a chunk, encoded in memory. */
#pragma once

#include "format/encode.h"
#include "support/alloc.h"

struct rewriting {
  struct codec codec;
  ARRAY(uint8_t) records; /* followed by DECODE_PADDING bytes, once there is any */
};

/* Empties it. `time` is the chunk's `clock_ticks`. */
void rewriting_begin(struct rewriting *rewriting, uint64_t time);
void rewriting_add(struct rewriting *rewriting, uint32_t type, struct span span,
                   const struct field *fields, size_t count);
