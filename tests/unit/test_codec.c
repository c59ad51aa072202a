#include "format/encode.h"
#include "merge/read/columns.h"
#include "tests/unit/unit.h"

enum { RECORDS = 3000, BUFFER = 1 << 20 };

static struct written {
  uint32_t type;
  struct span span;
  struct field fields[CODEC_MAX_FIELDS];
  size_t count;
  size_t end;
} written[RECORDS];
static uint8_t bytes[BUFFER + DECODE_PADDING];
static struct codec codec;
static struct decoder decoder;

static struct field random_field(bool may_be_text) {
  switch (random_below(6)) {
  case 0:
    return may_be_text ? text_field(random_below(2) ? "some text" : "") : number_field(0);
  case 1:
    return number_field(GTAP_UNKNOWN);
  case 2:
    return number_field(0x7f0000001000U + 64 * random_below(300));
  default:
    return number_field(random_number());
  }
}

static uint8_t *encode_brief_at_run_time(struct codec *state, uint8_t *out, uint32_t type,
                                         struct span span, const uint64_t *values, size_t count) {
  return encode_brief(state, out, type, span, values, count);
}

static int write_records(__attribute__((unused)) void **state) {
  uint8_t *out = bytes;
  codec_reset(&codec, 1000);
  for (struct written *record = written; record < written + RECORDS; record++) {
    bool with_text = random_below(2);
    uint64_t values[CODEC_MAX_FIELDS];
    record->type = 1 + (uint32_t)random_below(1000);
    record->span.start = random_number();
    record->span.duration = random_number();
    record->count = random_below(CODEC_MAX_FIELDS + 1);
    if (random_below(2)) {
      record->type = random_below(2) ? GTAP_FIRST_CALL + 40 * (uint32_t)random_below(8)
                                     : GTAP_COMMAND + (uint32_t)random_below(2);
      record->span = (struct span){codec.time + random_below(BRIEF_TICKS + 9) - 4,
                                   random_below(BRIEF_TICKS + 9)};
      record->count = random_below(BRIEF_FIELDS + 1);
    }
    bool brief = record->count <= BRIEF_FIELDS && is_brief(&codec, record->type, record->span);
    for (size_t at = 0; at < record->count; at++)
      values[at] = (record->fields[at] = random_field(with_text)).number;
    uint8_t *end = with_text ? encode_fields(&codec, out, record->type, record->span,
                                             record->fields, record->count)
                             : (brief ? encode_brief_at_run_time : encode_numbers)(
                                   &codec, out, record->type, record->span, values, record->count);
    assert_true((size_t)(end - out) <= encode_fields_bound(record->fields, record->count));
    record->end = (size_t)((out = end) - bytes);
  }
  return 0;
}

static size_t read_back(size_t length) {
  struct record record;
  size_t count = 0;
  for (decoder_start(&decoder, bytes, length, 1000); decode_record(&decoder, &record); count++) {
    const struct written *expected = &written[count];
    assert_int_equal(record.type, expected->type);
    assert_int_equal(record.start, expected->span.start);
    assert_int_equal(record.duration, expected->span.duration);
    for (size_t at = 0; at < expected->count; at++) {
      const struct field *field = &expected->fields[at];
      assert_int_equal(record.fields[at], field->text ? GTAP_UNKNOWN : field->number);
      assert_int_equal(record_text(&record, at).bytes != NULL, field->text != NULL);
      if (field->text)
        assert_memory_equal(record_text(&record, at).bytes, field->text, field->number);
    }
  }
  return count;
}

TEST(what_is_written_is_read_back) {
  assert_int_equal(read_back(written[RECORDS - 1].end), RECORDS);
}

TEST(a_cut_at_any_byte_keeps_the_whole_records) {
  size_t whole = 0;
  for (size_t length = 0; length < written[40].end; length++) {
    whole += length == written[whole].end;
    assert_int_equal(read_back(length), whole);
  }
}

TEST(noise_is_never_read_past_its_end) {
  enum { LENGTH = 100 };
  static uint8_t noise[LENGTH + DECODE_PADDING];
  for (int round = 0; round < 20000; round++) {
    for (size_t at = 0; at < sizeof noise; at++)
      noise[at] = (uint8_t)(round % 2 ? random_bits() : 0xc0 | random_below(0x20));
    struct record record;
    for (decoder_start(&decoder, noise, LENGTH, 0); decode_record(&decoder, &record);)
      assert_true(decoder.at <= noise + LENGTH);
  }
}

TEST(columns_restore_every_byte) {
  static struct columns columns;
  static uint8_t stored[3 * BUFFER];
  static uint8_t restored[BUFFER + DECODE_PADDING];
  size_t length = written[RECORDS - 1].end;
  assert_true(columns_split(&columns, bytes, length));
  uint8_t *end = mempcpy(stored, columns.lengths.items, columns.lengths.count);
  for (size_t at = 0; at < COLUMN_COUNT; at++)
    FOR_EACH (byte, columns.each[at])
      *end++ = *byte;
  assert_true(columns_join(stored, (size_t)(end - stored), restored, length));
  assert_memory_equal(restored, bytes, length);
  assert_false(columns_join(stored, (size_t)(end - stored) - 1, restored, length));
  assert_false(columns_split(&columns, bytes, length - 1));

  static const uint8_t overlong_type[5 + DECODE_PADDING] = {0x81, 0, 0, 0, 0};
  assert_false(columns_split(&columns, overlong_type, 5));
  columns_free(&columns);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(what_is_written_is_read_back),
      cmocka_unit_test(a_cut_at_any_byte_keeps_the_whole_records),
      cmocka_unit_test(columns_restore_every_byte),
      cmocka_unit_test(noise_is_never_read_past_its_end),
  };
  return cmocka_run_group_tests(tests, write_records, NULL);
}
