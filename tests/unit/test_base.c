#include "base/checksum.h"
#include "base/map.h"
#include "base/plain_name.h"
#include "base/spelling.h"
#include "support/text.h"
#include "support/units.h"
#include "tests/unit/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TEST(checksum_is_crc32c) {
  assert_int_equal(crc32c(0, "123456789", 9), 0xe3069283);
  assert_int_equal(crc32c(crc32c(0, "1234", 4), "56789", 5), 0xe3069283);
}

TEST(map_agrees_with_an_array) {
  enum { KEYS = 500 };
  static char values[KEYS];
  bool present[KEYS] = {0};
  struct map map = {0};
  for (int step = 0; step < 200000; step++) {
    uint64_t at = random_below(KEYS);
    uint64_t key = (at + 1) << 12;
    assert_ptr_equal(map_get(&map, key), present[at] ? &values[at] : NULL);
    if (random_below(2)) {
      present[at] = map_put(&map, key, &values[at]);
    } else {
      assert_ptr_equal(map_take(&map, key), present[at] ? &values[at] : NULL);
      present[at] = false;
    }
  }
  assert_false(map_put(&map, 0, values));
  assert_null(map_get(&map, 0));
  map_free(&map);
}

TEST(spelling_ignores_case_and_underscores) {
  assert_int_equal(spelling_distance("Launch_Skip", "launch-skip"), 0);
  assert_int_equal(spelling_distance("kitten", "sitting"), 3);
  assert_int_equal(spelling_distance("", "abc"), 3);
}

TEST(unsafe_bytes_are_spelt_out) {
  OWNED char *text =
      printable("a\033[2J\xc2\x9b\xff\xc0\x80\xe2\x80\xae\xed\xa0\x80 µ\xe2"); // NOLINT
  assert_string_equal(text,
                      "a\\x1b[2J\\xc2\\x9b\\xff\\xc0\\x80\\xe2\\x80\\xae\\xed\\xa0\\x80 µ\\xe2");
}

static const char *plain(const char *symbol) {
  static char *name;
  free(name);
  name = plain_name_of(symbol);
  return name ? name : "none";
}

TEST(plain_names_have_no_types) {
  assert_string_equal(plain("_Z5scalePf"), "scale");
  assert_string_equal(plain("_ZL5scale6Matrix"), "scale");
  assert_string_equal(plain("_ZN4math4gemmIfEEvPT_"), "math::gemm");
  assert_string_equal(plain("_ZN2at12_GLOBAL__N_1L4fillE6Tensor"), "at::fill");
  char lengthy[1100];
  snprintf(lengthy, sizeof lengthy, "_ZN1000%01000d1fEv", 0);
  lengthy[strlen("_ZN1000")] = 'n';
  assert_int_equal(strlen(plain(lengthy)), strlen("::f") + 1000);
  assert_string_equal(plain("scale"), "none");
  assert_string_equal(plain("_Z9short"), "none");
  assert_string_equal(plain("_Z99999999999999999999999x"), "none");
}

TEST(figures_have_three_digits) {
  assert_string_equal(as_time(999).text, "999 ns");
  assert_string_equal(as_time(66149).text, "66.1 us");
  assert_string_equal(as_time(999600).text, "1.00 ms");
  assert_string_equal(as_bytes(1536).text, "1.50 KiB");
  assert_string_equal(as_bandwidth(3000, 1000).text, "3.00 GB/s");
  assert_string_equal(as_bandwidth(3000, 0).text, "unknown");
  assert_string_equal(as_count(1234567).text, "1,234,567");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(checksum_is_crc32c),
      cmocka_unit_test(map_agrees_with_an_array),
      cmocka_unit_test(spelling_ignores_case_and_underscores),
      cmocka_unit_test(unsafe_bytes_are_spelt_out),
      cmocka_unit_test(plain_names_have_no_types),
      cmocka_unit_test(figures_have_three_digits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
