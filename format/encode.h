/* Turns records into bytes. format/decode.h is the inverse. */
#pragma once

#include "base/macros.h"
#include "format/codec.h"

#include <stdbool.h>
#include <string.h>

/* What encode_brief takes: a mask of one byte, and times of two. */
enum { BRIEF_FIELDS = 7, BRIEF_TICKS = 1 << 13 };
/* The longest text that encode_with_short_text takes. */
enum { SHORT_TEXT = 48 };

/* A field of a record that may hold text. A zeroed one is unknown. */
struct field {
  bool is_number;
  uint64_t number; /* or the length of the text */
  const char *text;
};

static inline struct field number_field(uint64_t number) {
  return (struct field){.is_number = true, .number = number};
}

/* NULL gives an unknown field. Text over the format's limit is cut. */
static inline struct field text_field(const char *text) {
  return (struct field){.number = text ? strnlen(text, CODEC_MAX_TEXT) : 0, .text = text};
}

struct span {
  uint64_t start;
  uint64_t duration;
};

/* The room that a record needs, text aside. */
static inline size_t encode_bound(size_t fields) {
  enum { LONGEST_HEAD = 5 + 10 + 10 + 5, LONGEST_VALUE = 9 };
  return LONGEST_HEAD + fields * LONGEST_VALUE;
}

ALWAYS_INLINE uint8_t *encode_varint(uint8_t *out, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    *out++ = (uint8_t)(number | 0x80);
  *out++ = (uint8_t)number;
  return out;
}

/* Two varints below 2^14. One may be longer than it need be, so each takes two bytes. */
ALWAYS_INLINE uint8_t *encode_padded_pair(uint8_t *out, uint32_t first, uint32_t second) {
  uint32_t both = first + (second << 16);
  both += (both & 0x3f803f80) + 0x00800080;
  memcpy(out, &both, sizeof both);
  return out + sizeof both;
}

/* `value` differs from `*previous`, and replaces it. */
ALWAYS_INLINE uint8_t *encode_number(struct codec *codec, uint8_t *out, uint64_t *previous,
                                     uint64_t value) {
  uint64_t difference = value ^ *previous;
  *previous = value;
  if (!UNLIKELY(value >= CODE_RECENT)) {
    *out = (uint8_t)value;
    return out + 1;
  }
  if (value >= CODEC_SMALLEST_RECENT) {
    size_t slot = codec_recent_slot(value);
    if (codec->recent[slot] == value) {
      *out = (uint8_t)(CODE_RECENT + slot);
      return out + 1;
    }
    codec->recent[slot] = value;
  }
  uint64_t bits = MIN(difference, value);
  unsigned last_byte = (unsigned)(63 - __builtin_clzll(bits)) / 8;
  *out = (uint8_t)(CODE_BYTES | (difference < value ? CODE_XOR_BIT : 0U) | last_byte);
  memcpy(out + 1, &bits, sizeof bits);
  return out + 2 + last_byte;
}

ALWAYS_INLINE bool is_brief(const struct codec *codec, uint32_t type, struct span span) {
  return ((span.start - codec->time) | span.duration) < BRIEF_TICKS && codec_has_row(codec, type);
}

/* For a call that follows closely on another, which is when the cost of recording shows. */
ALWAYS_INLINE uint8_t *encode_brief(struct codec *codec, uint8_t *out, uint32_t type,
                                    struct span span, const uint64_t *values, size_t count) {
  uint64_t *row = codec->rows[codec_row_number(type)];
  uint8_t *mask =
      encode_padded_pair(encode_varint(out, type), (uint32_t)(2 * (span.start - codec->time)),
                         (uint32_t)span.duration);
  codec->time = span.start;
  uint8_t changed = 0;
  out = mask + 1;
#pragma GCC unroll 7
  for (size_t field = 0; field < count; field++) {
    if (values[field] != row[field]) {
      changed |= (uint8_t)(1 << field);
      out = encode_number(codec, out, &row[field], values[field]);
    }
  }
  *mask = changed;
  return out;
}

/* For a record that is frequent, and has a few numbers and one short text, such as a range. The
 * text must lie in a buffer of SHORT_TEXT bytes, and the room that it needs is SHORT_TEXT too. */
ALWAYS_INLINE uint8_t *encode_with_short_text(struct codec *codec, uint8_t *out, uint32_t type,
                                              struct span span, const struct field *fields,
                                              size_t count) {
  uint64_t *row = codec_row(codec, type);
  out = encode_varint(out, type);
  out = encode_varint(out, gtap_from_signed((int64_t)(span.start - codec->time)));
  uint8_t *mask = encode_varint(out, span.duration);
  codec->time = span.start;
  uint8_t changed = 0;
  out = mask + 1;
#pragma GCC unroll 7
  for (size_t at = 0; at < count; at++) {
    if (!fields[at].is_number) {
      changed |= (uint8_t)(1 << at);
      out[0] = CODE_TEXT;
      out[1] = (uint8_t)fields[at].number;
      memcpy(out + 2, fields[at].text, SHORT_TEXT);
      out += 2 + fields[at].number;
      row[at] = GTAP_UNKNOWN;
    } else if (fields[at].number != row[at]) {
      changed |= (uint8_t)(1 << at);
      out = encode_number(codec, out, &row[at], fields[at].number);
    }
  }
  *mask = changed;
  return out;
}

uint8_t *encode_numbers(struct codec *codec, uint8_t *out, uint32_t type, struct span span,
                        const uint64_t *values, size_t count);
size_t encode_fields_bound(const struct field *fields, size_t count);
uint8_t *encode_fields(struct codec *codec, uint8_t *out, uint32_t type, struct span span,
                       const struct field *fields, size_t count);
