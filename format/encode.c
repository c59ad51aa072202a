#include "format/encode.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

ALWAYS_INLINE uint8_t *encode_head(struct codec *codec, uint8_t *out, uint32_t type,
                                   struct span span, uint32_t changed) {
  int64_t step = (int64_t)(span.start - codec->time);
  codec->time = span.start;
  out = encode_varint(out, type);
  out = encode_varint(out, gtap_from_signed(step));
  out = encode_varint(out, span.duration);
  return encode_varint(out, changed);
}

#ifdef __SSE2__
static __m128 equal_halves(const uint64_t *left, const uint64_t *right) {
  return _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)left),
                                          _mm_loadu_si128((const __m128i *)right)));
}
#endif

/* A launch has 64 fields in its three records, and few of them change. */
static uint32_t changed_fields(const uint64_t *values, const uint64_t *row, size_t count) {
  uint32_t changed = 0;
#ifdef __SSE2__
  for (; count >= 4; count -= 4) {
    __m128 first = equal_halves(&values[count - 4], &row[count - 4]);
    __m128 second = equal_halves(&values[count - 2], &row[count - 2]);
    __m128 equal = _mm_and_ps(_mm_shuffle_ps(first, second, _MM_SHUFFLE(2, 0, 2, 0)),
                              _mm_shuffle_ps(first, second, _MM_SHUFFLE(3, 1, 3, 1)));
    changed = 16 * changed + (15 ^ (uint32_t)_mm_movemask_ps(equal));
  }
#endif
  for (; count; count--)
    changed = 2 * changed + (values[count - 1] != row[count - 1]);
  return changed;
}

uint8_t *encode_numbers(struct codec *codec, uint8_t *out, uint32_t type, struct span span,
                        const uint64_t *values, size_t count) {
  uint64_t *row = codec_row(codec, type);
  uint32_t changed = changed_fields(values, row, count);
  out = encode_head(codec, out, type, span, changed);
  for (; changed; changed &= changed - 1) {
    int field = __builtin_ctz(changed);
    out = encode_number(codec, out, &row[field], values[field]);
  }
  return out;
}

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
