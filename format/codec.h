/* How a record's fields are coded against what came before them in the same chunk.
 * The writer and the reader each keep this state, and change it in the same way. */
#pragma once

#include "base/macros.h"
#include "format/records.h"

#include <stddef.h>

enum {
  CODEC_MAX_FIELDS = GTAP_MOST_FIELDS,
  CODEC_MAX_TEXT = 64 << 10,
  CODEC_ROWS = 256,
  CODEC_RECENT_SLOTS = 128,
  CODEC_SMALLEST_RECENT = 1 << 16,
};

/* The first byte of a value. Anything below CODE_RECENT is the value itself. */
enum {
  CODE_RECENT = 0x40,
  CODE_BYTES = 0xc0, /* the low three bits are the number of bytes, less one */
  CODE_XOR_BIT = 0x08,
  CODE_TEXT = 0xd0,
};

struct codec {
  uint64_t time;
  uint64_t recent[CODEC_RECENT_SLOTS];
  bool ready_rows[CODEC_ROWS]; /* rows are cleared on first use: most are never needed */
  uint64_t rows[CODEC_ROWS][CODEC_MAX_FIELDS];
};

static inline void codec_reset(struct codec *codec, uint64_t time) {
  __builtin_memset(codec, 0, offsetof(struct codec, rows));
  codec->time = time;
}

/* Calls share rows when there are too many. */
ALWAYS_INLINE uint32_t codec_row_number(uint32_t type) {
  return type < CODEC_ROWS
             ? type
             : GTAP_FIRST_CALL + (type - GTAP_FIRST_CALL) % (CODEC_ROWS - GTAP_FIRST_CALL);
}

ALWAYS_INLINE bool codec_has_row(const struct codec *codec, uint32_t type) {
  return codec->ready_rows[codec_row_number(type)];
}

/* The fields of the previous record of this type. */
ALWAYS_INLINE uint64_t *codec_row(struct codec *codec, uint32_t type) {
  uint32_t row = codec_row_number(type);
  if (UNLIKELY(!codec->ready_rows[row])) {
    codec->ready_rows[row] = true;
    for (size_t field = 0; field < CODEC_MAX_FIELDS; field++)
      codec->rows[row][field] = GTAP_UNKNOWN;
  }
  return codec->rows[row];
}

static inline size_t codec_recent_slot(uint64_t value) {
  return (size_t)((value * 0x9e3779b97f4a7c15U) >> 57);
}

static inline uint64_t decode_varint(const uint8_t **at) {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    uint8_t byte = *(*at)++;
    number |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      break;
  }
  return number;
}
