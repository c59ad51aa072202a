#include "format/records.h"
#include "hsa_tools/registers.h"
#include "tests/unit/unit.h"

/* Ten vector blocks, six scalar ones, and waves of 32. */
static const uint8_t descriptor[64] = {[48] = 0x8a, [49] = 0x01, [57] = 0x04};

TEST(blocks_differ_by_architecture) {
  assert_int_equal(registers_from_descriptor(descriptor, "gfx906").vector, 44);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx906").scalar, 64);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx90a").vector, 88);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx942").vector, 88);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx1100").vector, 88);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx1250").vector, 176);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx1100").scalar, GTAP_UNKNOWN);
}

TEST(only_rdna_chooses_its_wave_size_and_pairs_units) {
  const uint8_t paired_wave64[64] = {[51] = 0x20};
  assert_int_equal(registers_from_descriptor(descriptor, "gfx906").wave_size, 64);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx1030").wave_size, 32);
  assert_int_equal(registers_from_descriptor(descriptor, "gfx1030").paired_units, 0);
  assert_int_equal(registers_from_descriptor(paired_wave64, "gfx1030").wave_size, 64);
  assert_int_equal(registers_from_descriptor(paired_wave64, "gfx1030").paired_units, 1);
  assert_int_equal(registers_from_descriptor(paired_wave64, "gfx906").paired_units, 0);
}

TEST(accumulators_are_the_registers_past_an_offset) {
  const uint8_t from_24_of_88[64] = {[44] = 5, [48] = 10};
  assert_int_equal(registers_from_descriptor(from_24_of_88, "gfx90a").accumulators, 64);
  assert_int_equal(registers_from_descriptor(from_24_of_88, "gfx908").accumulators, GTAP_UNKNOWN);
  const uint8_t from_20_of_24[64] = {[44] = 4, [48] = 2};
  assert_int_equal(registers_from_descriptor(from_20_of_24, "gfx90a").accumulators, GTAP_UNKNOWN);
}

TEST(an_unheard_of_architecture_has_unknown_registers) {
  assert_int_equal(registers_from_descriptor(descriptor, "gfx1500").vector, GTAP_UNKNOWN);
  assert_int_equal(registers_from_descriptor(descriptor, "other").vector, GTAP_UNKNOWN);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(blocks_differ_by_architecture),
      cmocka_unit_test(only_rdna_chooses_its_wave_size_and_pairs_units),
      cmocka_unit_test(accumulators_are_the_registers_past_an_offset),
      cmocka_unit_test(an_unheard_of_architecture_has_unknown_registers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
