#include "hsa_tools/registers.h"
#include "recorder/records.h"
#include "tests/unit/unit.h"

/* Ten vector blocks, six scalar ones, and waves of 32. */
static const uint8_t descriptor[64] = {[48] = 0x8a, [49] = 0x01, [57] = 0x04};

TEST(blocks_differ_by_architecture) {
  assert_int_equal(registers_from_descriptor(descriptor, "gfx906").vector, 44);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx906").scalar, 64);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx90a").vector, 88);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx942").vector, 88);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx1100").vector, 88);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx1100").scalar, GTAP_UNKNOWN);
}

TEST(an_unheard_of_architecture_has_unknown_registers) {
  assert_int_equal(registers_from_descriptor(descriptor, "gfx1500").vector, GTAP_UNKNOWN);
  assert_int_equal(registers_from_descriptor(descriptor, "other").vector, GTAP_UNKNOWN);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(blocks_differ_by_architecture),
      cmocka_unit_test(an_unheard_of_architecture_has_unknown_registers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
