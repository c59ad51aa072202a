/* Rearranges a chunk's records so that they compress well, and back, byte for byte. Bytes that mean
 * the same go to one column, and times that repeat another record's become small differences.
 * docs/format.md is the specification. */
#pragma once

#include "format/decode.h"
#include "support/alloc.h"

enum { COLUMN_COUNT = 1024 };

/* A zeroed struct is ready. */
struct columns {
  ARRAY(uint8_t) lengths;
  ARRAY(uint8_t) each[COLUMN_COUNT];
};

/* The most that the lengths and columns of so many bytes of records may take. */
static inline size_t columns_bound(size_t length) {
  return 2 * length + 4 * COLUMN_COUNT;
}

/* `records` is followed by DECODE_PADDING bytes. False if they could not be restored exactly. */
bool columns_split(struct columns *columns, const uint8_t *records, size_t length);
void columns_free(struct columns *columns);

/* `stored` is the lengths and then the columns. Both buffers are followed by DECODE_PADDING bytes.
 * False unless it gives just `length` bytes. */
bool columns_join(const uint8_t *stored, size_t stored_length, uint8_t *records, size_t length);
