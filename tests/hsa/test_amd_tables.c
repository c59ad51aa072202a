/* Formulas, the table of AMD's counters, and the planning of passes. */
#include "base/files.h"
#include "counters/amd_table.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char problem[AMD_PROBLEM_SIZE];

static struct amd_table *shipped_table(void) {
  struct amd_table *table = amd_table_parse(read_file(TABLE, 1 << 20, NULL), TABLE, problem);
  assert_non_null(table);
  return table;
}

static bool length_of(struct formula_word function, struct formula_word name, double *value,
                      void *context) {
  (void)context;
  *value = (double)(name.length + 10 * function.length);
  return !formula_word_is(name, "missing");
}

TEST(formulas_follow_the_rules_of_arithmetic) {
  static const struct {
    const char *text;
    double value;
  } good[] = {{"1+2*3", 7},
              {" (1 + 2) * 3 ", 9},
              {"8-3-2", 3},
              {"24/4/2*3", 9},
              {"abc / f( ab )", 0.25},
              {"1/(a-b)", NAN},
              {"0/0 * 0", NAN},
              {"1 + 2B", 3}};
  static const char *const bad[] = {"",    "1+",  "(1",      "1)",  "1 2", "f(",
                                    "f()", "f(a", "missing", "1.5", "()",  "2(3)"};
  double value = 0;
  for (size_t at = 0; at < COUNT_OF(good); at++) {
    assert_true(formula_evaluate(good[at].text, length_of, NULL, &value));
    assert_true(isnan(good[at].value) ? isnan(value) : value == good[at].value);
  }
  for (size_t at = 0; at < COUNT_OF(bad); at++)
    assert_false(formula_evaluate(bad[at], length_of, NULL, &value));
  static char deep[1 << 20];
  memset(deep, '(', sizeof deep - 1);
  assert_false(formula_evaluate(deep, length_of, NULL, &value));
}

TEST(a_mistake_in_a_table_is_named_with_its_line) {
  static const char *const mistakes[][2] = {
      {"event SQ_B waves 1", "an id, or -, for each chip"},
      {"event SQ_B waves 1 2 3", "too many words"},
      {"event TA_B waves 1 2", "its block's"},
      {"event SQ_A waves 1 2", "repeated"},
      {"block TA 1 2 3", "each chip's instances"},
      {"formula: SQ_B", "no event"},
      {"formula: D", "no event"},
      {"formula: mean(SQ_A)", "malformed"},
      {"formula c: SQ_A", "no such chip"},
      {"derived E % fast", "no such meaning"},
      {"derived E bytes read", "KiB"},
      {"never-zero D", "no such event"},
      {"chips c", "twice"},
      {"chip", "keyword"},
  };
  for (size_t at = 0; at < COUNT_OF(mistakes); at++) {
    char *text = NULL;
    assert_true(asprintf(&text, "chips a b\r\nblock SQ 6 8 1 1\nevent SQ_A x 1 -\nderived D x\n%s",
                         mistakes[at][0]) > 0);
    assert_null(amd_table_parse(text, "file", problem));
    assert_non_null(strstr(problem, "line 5 of file"));
    assert_non_null(strstr(problem, mistakes[at][1]));
  }
}

static void list_name(const struct amd_counter *counter, void *list) {
  assert_true(*counter->unit && *counter->description);
  sprintf((char *)list + strlen(list), "%s,", counter->name);
}

static void assert_within_capacity(const struct amd_table *table, struct amd_events events) {
  for (const struct amd_block *block = table->blocks; block < table->blocks + table->block_count;
       block++) {
    size_t used = 0;
    for (size_t at = 0; at < table->entry_count; at++)
      used += events.has[at] && table->entries[at].block == block;
    assert_in_range(used, 0, block->capacity);
  }
}

TEST(on_each_chip_basic_is_one_pass_and_all_that_is_listed_can_be_planned) {
  struct amd_table *table = shipped_table();
  for (size_t chip = 0; amd_chip_name(table, chip); chip++) {
    struct amd_plan plan;
    assert_true(amd_plan_make(table, amd_chip_name(table, chip), "basic", &plan));
    assert_int_equal(plan.passes, 1);
    assert_in_range(plan.count, 10, 12);
    amd_plan_free(&plan);
    char list[8192] = "";
    assert_true(amd_visit_counters(table, amd_chip_name(table, chip), list_name, list));
    assert_true(amd_plan_make(table, amd_chip_name(table, chip), list, &plan));
    assert_in_range(plan.passes, 2, 5);
    for (size_t at = 0; at < plan.count; at++)
      assert_int_equal(plan.choices[at].verdict, AMD_PLANNED);
    for (size_t pass = 0; pass < plan.passes; pass++)
      assert_within_capacity(table, amd_pass_events(table, chip, &plan, pass));
    amd_plan_free(&plan);
  }
  assert_false(amd_visit_counters(table, "gfx1", list_name, NULL));
  amd_table_free(table);
}

TEST(names_are_planned_once_or_told_apart) {
  struct amd_table *table = shipped_table();
  struct amd_plan plan;
  assert_true(amd_plan_make(table, "gfx942",
                            "FetchSize, WriteSize,FetchSize,L2CacheHit,VALUBusy,LDSInsts,fetchsize",
                            &plan));
  assert_int_equal(plan.count, 6);
  assert_int_equal(plan.passes, 2);
  for (size_t at = 0; at < 4; at++)
    assert_int_equal(plan.choices[at].pass, at == 1 || at == 2);
  assert_int_equal(plan.choices[4].verdict, AMD_UNAVAILABLE);
  assert_int_equal(plan.choices[5].verdict, AMD_UNKNOWN);
  assert_string_equal(plan.choices[5].nearest, "FetchSize");
  amd_plan_free(&plan);
  amd_table_free(table);
}

static size_t index_of(const struct amd_table *table, const char *name) {
  return amd_entry_index(table, (struct formula_word){name, strlen(name)});
}

/* The runtime that the other tests use is too old for this chip. */
TEST(gfx942_has_reads_of_three_sizes) {
  struct amd_table *table = shipped_table();
  static struct amd_sample sample;
  sample.events[index_of(table, "TCC_EA0_RDREQ")].total = 32 + 160 + 800;
  sample.events[index_of(table, "TCC_EA0_RDREQ_32B")].total = 32;
  sample.events[index_of(table, "TCC_BUBBLE")].total = 800;
  assert_true(amd_counter_value(table, amd_chip_index(table, "gfx942"),
                                &table->entries[index_of(table, "FetchSize")].counter,
                                &sample) == 1 + 10 + 100);
  amd_table_free(table);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(formulas_follow_the_rules_of_arithmetic),
      cmocka_unit_test(a_mistake_in_a_table_is_named_with_its_line),
      cmocka_unit_test(on_each_chip_basic_is_one_pass_and_all_that_is_listed_can_be_planned),
      cmocka_unit_test(names_are_planned_once_or_told_apart),
      cmocka_unit_test(gfx942_has_reads_of_three_sizes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
