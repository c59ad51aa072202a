#include "recorder/record_counts.h"

#include "format/codec.h"

static const uint8_t *skip_value(const uint8_t *at) {
  uint8_t code = *at++;
  if (code != CODE_TEXT)
    return code < CODE_BYTES ? at : at + (code & 7) + 1;
  uint64_t length = decode_varint(&at);
  return at + length;
}

struct record_counts count_records(const uint8_t *from, const uint8_t *to) {
  struct record_counts counts = {0};
  for (const uint8_t *at = from; at < to;) {
    uint64_t type = decode_varint(&at);
    counts.records += type != GTAP_THREAD;
    counts.completions += type == GTAP_COMPLETION;
    decode_varint(&at);
    decode_varint(&at);
    for (uint64_t changed = decode_varint(&at); changed; changed &= changed - 1)
      at = skip_value(at);
  }
  return counts;
}
