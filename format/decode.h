/* Turns a chunk's bytes back into records. format/encode.h is the inverse. */
#pragma once

#include "base/macros.h"
#include "format/encode.h"

#include <stdbool.h>
#include <string.h>

/* The bytes to decode must be followed by this many readable ones. */
enum { DECODE_PADDING = 384 };

struct slice {
  const char *bytes; /* NULL if there is no text */
  size_t length;
};

/* Valid until the next record is decoded. */
struct record {
  uint32_t type;
  uint64_t start;
  uint64_t duration;
  const uint64_t *fields; /* CODEC_MAX_FIELDS of them */
  uint32_t text_mask;
  struct slice texts[CODEC_MAX_FIELDS];
};

struct decoder {
  const uint8_t *at;
  const uint8_t *end;
  struct codec codec;
};

static inline struct slice record_text(const struct record *record, size_t field) {
  return record->text_mask >> field & 1 ? record->texts[field] : (struct slice){0};
}

/* As the encoder takes them. */
static inline void record_fields(const struct record *record, struct field *fields) {
  for (size_t at = 0; at < CODEC_MAX_FIELDS; at++) {
    struct slice text = record_text(record, at);
    fields[at] = text.bytes ? (struct field){.number = text.length, .text = text.bytes}
                            : number_field(record->fields[at]);
  }
}

static inline void decoder_start(struct decoder *decoder, const uint8_t *bytes, size_t length,
                                 uint64_t time) {
  decoder->at = bytes;
  decoder->end = bytes + length;
  codec_reset(&decoder->codec, time);
}

static inline uint64_t decode_number(struct codec *codec, uint8_t code, const uint8_t **at,
                                     uint64_t previous) {
  if (code < CODE_RECENT)
    return code;
  if (code < CODE_BYTES)
    return codec->recent[code - CODE_RECENT];
  unsigned last_byte = code & 7U;
  uint64_t value = 0;
  memcpy(&value, *at, sizeof value);
  *at += last_byte + 1;
  value &= UINT64_MAX >> (56 - 8 * last_byte);
  value ^= code & CODE_XOR_BIT ? previous : 0;
  if (value >= CODEC_SMALLEST_RECENT)
    codec->recent[codec_recent_slot(value)] = value;
  return value;
}

struct record_head {
  uint64_t type;
  uint64_t step;
  uint64_t duration;
  uint64_t mask;
  bool padded; /* the step and the duration take two bytes each */
};

ALWAYS_INLINE struct record_head decode_head(const uint8_t **at) {
  uint64_t bytes;
  memcpy(&bytes, *at, sizeof bytes);
  /* Lengths of 1, 2, 2 and 1, as encode_brief mostly writes them. */
  if ((bytes & 0x808080808080) == 0x000080008000) {
    *at += 6;
    return (struct record_head){bytes & 0x7f, (bytes >> 8 & 0x7f) | (bytes >> 9 & 0x3f80),
                                (bytes >> 24 & 0x7f) | (bytes >> 25 & 0x3f80), bytes >> 40 & 0x7f,
                                true};
  }
  struct record_head head = {.type = decode_varint(at)};
  const uint8_t *times = *at;
  head.step = decode_varint(at);
  head.duration = decode_varint(at);
  head.padded = *at == times + 4 && times[0] >= 0x80 && times[1] < 0x80;
  head.mask = decode_varint(at);
  return head;
}

/* False at the end, and at a record that is cut or malformed; `at` then stays short of `end`. */
ALWAYS_INLINE bool decode_record(struct decoder *decoder, struct record *record) {
  const uint8_t *at = decoder->at;
  if (at >= decoder->end)
    return false;
  struct codec *codec = &decoder->codec;
  struct record_head head = decode_head(&at);
  uint64_t type = head.type;
  uint64_t changed = head.mask;
  record->start = codec->time += (uint64_t)gtap_to_signed(head.step);
  record->duration = head.duration;
  if (UNLIKELY(!type || (type | changed) > UINT32_MAX))
    return false;
  record->type = (uint32_t)type;
  record->text_mask = 0;
  uint64_t *row = codec_row(codec, record->type);
  record->fields = row;
  for (; changed; changed &= changed - 1) {
    int field = __builtin_ctzll(changed);
    uint8_t code = *at++;
    if (code < CODE_TEXT) {
      row[field] = decode_number(codec, code, &at, row[field]);
      continue;
    }
    uint64_t length = decode_varint(&at);
    if (code != CODE_TEXT || at > decoder->end ||
        length > MIN((size_t)(decoder->end - at), CODEC_MAX_TEXT))
      return false;
    record->texts[field] = (struct slice){(const char *)at, length};
    record->text_mask |= 1U << field;
    row[field] = GTAP_UNKNOWN;
    at += length;
  }
  if (UNLIKELY(at > decoder->end))
    return false;
  decoder->at = at;
  return true;
}
