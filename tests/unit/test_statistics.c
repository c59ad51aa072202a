#include "analysis/cover.h"
#include "analysis/totals/durations.h"
#include "tests/unit/unit.h"

#include <stdbool.h>

static int compare_numbers(const void *a, const void *b) {
  return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

TEST(percentiles_are_within_half_a_percent) {
  static uint64_t values[2000];
  for (size_t count = 1; count <= COUNT_OF(values); count += 37) {
    struct durations durations = {0};
    for (size_t at = 0; at < count; at++)
      durations_add(&durations, values[at] = random_number() >> 20);
    qsort(values, count, sizeof *values, compare_numbers);
    for (unsigned percent = 1; percent <= 100; percent++) {
      uint64_t exact = values[(count * percent + 99) / 100 - 1];
      assert_in_range(durations_percentile(&durations, percent), exact - exact / 200,
                      exact + exact / 200);
    }
    assert_int_equal(durations.min, values[0]);
    assert_int_equal(durations.max, values[count - 1]);
    durations_free(&durations);
  }
}

TEST(a_cover_is_the_union_of_its_intervals) {
  enum { LENGTH = 4000000, STEP = 2000 };
  static bool covered[LENGTH + 3 * STEP];
  struct cover cover = {0};
  for (int64_t start = 0; start < LENGTH; start += (int64_t)random_below(40)) {
    int64_t end = start + (int64_t)random_below(random_below(100) ? 30 : STEP);
    cover_add(&cover, start, end);
    for (int64_t at = start; at < end; at++)
      covered[at] = true;
  }
  uint64_t expected = 0;
  for (size_t at = 0; at < COUNT_OF(covered); at++)
    expected += covered[at];
  assert_int_equal(cover.ns, expected);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(percentiles_are_within_half_a_percent),
      cmocka_unit_test(a_cover_is_the_union_of_its_intervals),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
