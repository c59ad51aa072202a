#include "hsa_tools/copy_kernels.h"
#include "tests/unit/unit.h"

#define SOURCE 0x7f0000100000U
#define TARGET 0x7e0000200000U
#define PATTERN 0x7d0000300000U
#define PAIR(low, high) ((uint64_t)(high) << 32 | (uint32_t)(low))
#define BYTES_OF(kernel, items, ...)                                                               \
  copy_kernel_extent(kernel, (const uint64_t[COPY_ARGUMENT_WORDS]){__VA_ARGS__}, items).bytes

static uint64_t rounded_up(uint64_t count, uint64_t group) {
  return (count + group - 1) / group * group;
}

/* The arguments as each release computes them. What follows them is HIP's, and may be anything. */
TEST(copies_of_every_release_have_their_size) {
  for (int round = 0; round < 10000; round++) {
    uint64_t size = 1 + (random_number() >> 34);
    uint64_t offset = random_below(2) ? 0 : random_number() >> 34;
    uint64_t element = random_below(2) ? 16 : 4;
    uint64_t rest = size % element;
    uint64_t hidden = random_number();
    uint64_t items = size / 4 + 1;
    assert_int_equal(size, BYTES_OF(COPY_KERNEL_LINEAR, rounded_up(items, 256), SOURCE, TARGET,
                                    offset, offset, items, size % 4, hidden));
    assert_int_equal(size,
                     BYTES_OF(COPY_KERNEL_LINEAR, 8192, SOURCE, TARGET, offset, offset, size,
                              PAIR(rest, element), TARGET + offset + size - rest, 8192, hidden));
    assert_int_equal(size, BYTES_OF(COPY_KERNEL_LINEAR, 8192, SOURCE, TARGET + offset, size,
                                    PAIR(rest, element), TARGET + offset + size - rest,
                                    PAIR(8192, 512), hidden));
  }
}

TEST(fills_of_every_release_have_their_size) {
  for (int round = 0; round < 10000; round++) {
    uint64_t count = 1 + (random_number() >> 38);
    uint64_t offset = random_below(2) ? 0 : random_number() >> 38;
    uint64_t width = random_below(4);
    uint64_t size = count << width;
    uint64_t start = TARGET + (offset << width);
    uint64_t oldest[COPY_ARGUMENT_WORDS] = {[4] = PATTERN, 1, offset, count, random_number()};
    uint64_t of_6_1[COPY_ARGUMENT_WORDS] = {[5] = PATTERN, 1, offset, start + size, 4096};
    oldest[width] = of_6_1[width] = TARGET;
    assert_int_equal(size,
                     copy_kernel_extent(FILL_KERNEL_LINEAR, oldest, rounded_up(count, 256)).bytes);
    assert_int_equal(size, copy_kernel_extent(FILL_KERNEL_LINEAR, of_6_1, 4096).bytes);
    assert_int_equal(size, BYTES_OF(FILL_KERNEL_LINEAR, 4096, start, PATTERN, PAIR(1, 1U << width),
                                    start + size, PAIR(4096, 256), random_number()));
  }
}

TEST(rectangles_and_images) {
  assert_int_equal(16 * 10 * 7 * 2,
                   BYTES_OF(COPY_KERNEL_RECTANGLE, 16, SOURCE, TARGET, [12] = 10, 7, 2, 16));
  assert_int_equal(
      100 * 7, BYTES_OF(FILL_KERNEL_RECTANGLE, 32, [2] = TARGET, [4] = PATTERN, 1, 0, 100, 7, 64));
  assert_int_equal(30 * 20 * 8, BYTES_OF(COPY_KERNEL_TO_IMAGE, 32, SOURCE,
                                         TARGET, [10] = PAIR(30, 20), 1, PAIR(4, 2)));
}

TEST(a_layout_that_is_not_known_has_no_size) {
  for (int round = 0; round < 10000; round++) {
    uint64_t words[COPY_ARGUMENT_WORDS];
    for (size_t at = 0; at < COUNT_OF(words); at++)
      words[at] = random_bits();
    for (enum copy_kernel kernel = NO_COPY_KERNEL; kernel <= RUNTIME_KERNEL; kernel++)
      assert_int_equal(copy_kernel_extent(kernel, words, random_below(1U << 20)).bytes,
                       GTAP_UNKNOWN);
  }
  /* Today's copy with its size and its pointers in another order. */
  assert_int_equal(GTAP_UNKNOWN, BYTES_OF(COPY_KERNEL_LINEAR, 512, 4096, SOURCE, TARGET,
                                          PAIR(0, 16), TARGET + 4096, PAIR(512, 512)));
}

TEST(kernels_go_by_their_names) {
  assert_int_equal(copy_kernel_kind(copy_kernel_named("copyBuffer")), GTAP_KIND_KERNEL);
  assert_int_equal(copy_kernel_kind(copy_kernel_named(NULL)), GTAP_KIND_KERNEL);
  assert_int_equal(copy_kernel_named("__amd_rocclr_copyBufferBatch"), COPY_KERNEL_UNKNOWN);
  assert_int_equal(copy_kernel_kind(copy_kernel_named("__amd_rocclr_fillImage")), GTAP_KIND_FILL);
  assert_int_equal(copy_kernel_kind(copy_kernel_named("__amd_rocclr_initHeap")), GTAP_KIND_OTHER);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(copies_of_every_release_have_their_size),
      cmocka_unit_test(fills_of_every_release_have_their_size),
      cmocka_unit_test(rectangles_and_images),
      cmocka_unit_test(a_layout_that_is_not_known_has_no_size),
      cmocka_unit_test(kernels_go_by_their_names),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
