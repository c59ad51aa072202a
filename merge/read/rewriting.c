#include "merge/read/rewriting.h"

#include "format/decode.h"

void rewriting_begin(struct rewriting *rewriting, uint64_t time) {
  codec_reset(&rewriting->codec, time);
  rewriting->records.count = 0;
}

void rewriting_add(struct rewriting *rewriting, uint32_t type, struct span span,
                   const struct field *fields, size_t count) {
  size_t used = rewriting->records.count;
  uint8_t *records = rewriting->records.items =
      array_reserve(rewriting->records.items, &rewriting->records.capacity,
                    used + encode_fields_bound(fields, count) + DECODE_PADDING, 1);
  uint8_t *end = encode_fields(&rewriting->codec, records + used, type, span, fields, count);
  rewriting->records.count = (size_t)(end - records);
}
