#include "recorder/encode.h"

static uint64_t number_of(const struct field *field) {
  return field->is_number ? field->number : GTAP_UNKNOWN;
}

size_t encode_fields_bound(const struct field *fields, size_t count) {
  size_t bound = encode_bound(count);
  for (size_t field = 0; field < count; field++)
    bound += fields[field].text ? fields[field].number : 0;
  return bound;
}

uint8_t *encode_fields(struct codec *codec, uint8_t *out, uint32_t type, struct span span,
                       const struct field *fields, size_t count) {
  uint64_t *row = codec_row(codec, type);
  uint32_t changed = 0;
  for (size_t at = 0; at < count; at++)
    changed |= (uint32_t)(fields[at].text || number_of(&fields[at]) != row[at]) << at;
  out = encode_head(codec, out, type, span, changed);
  for (; changed; changed &= changed - 1) {
    int at = __builtin_ctz(changed);
    const struct field *field = &fields[at];
    if (field->text) {
      *out++ = CODE_TEXT;
      out = mempcpy(encode_varint(out, field->number), field->text, field->number);
      row[at] = GTAP_UNKNOWN;
    } else {
      out = encode_number(codec, out, &row[at], number_of(field));
    }
  }
  return out;
}
