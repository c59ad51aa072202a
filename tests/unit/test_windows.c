/* The parts of the code for Windows that need no Windows. */
#include "base/os/windows/command_line.h"
#include "base/os/windows/patterns.h"
#include "base/os/windows/search_tree.h"
#include "base/os/windows/unwind_codes.h"
#include "support/quoting.h"
#include "tests/unit/unit.h"

#include <fnmatch.h>
#include <string.h>

enum { ROUNDS = 20000, TEXT_SIZE = 64 };

static void random_text(char text[TEXT_SIZE], const char *const *pieces, size_t count) {
  *text = '\0';
  for (uint64_t left = random_below(6); left > 0; left--)
    text = stpcpy(text, pieces[random_below(count)]);
}

TEST(patterns_match_as_with_glibc) {
  static const char *const parts[] = {
      "a",    "b",     "/",     "*",    "?",   "\\*",          "[ab]",
      "[!a]", "[a-c]", "[]a-]", "[^/]", "\\a", "[[:digit:]b]", "]"};
  static const char *const letters[] = {"a", "b", "c", "/", "*", "]", "-", "7"};
  size_t matches = 0;
  for (int round = 0; round < 10 * ROUNDS; round++) {
    char pattern[TEXT_SIZE];
    char text[TEXT_SIZE];
    random_text(pattern, parts, COUNT_OF(parts));
    random_text(text, letters, COUNT_OF(letters));
    bool expected = fnmatch(pattern, text, 0) == 0;
    matches += expected;
    if (pattern_matches(pattern, text) != expected)
      fail_msg("%s on %s", pattern, text);
  }
  assert_true(matches > ROUNDS / 2);
  assert_true(pattern_matches("a[b", "a[b"));
}

static void expect_words(const char *line, const char *const *words) {
  size_t length = 0;
  OWNED char *split = command_line_split(line, &length);
  const char *at = split;
  for (; *words; at += strlen(at) + 1)
    assert_string_equal(at, *words++);
  assert_ptr_equal(at, split + length);
}

TEST(lines_split_as_the_c_library_of_windows_does_it) {
  expect_words("\"C:\\a b\\\" \"x y\"\tz ", (const char *[]){"C:\\a b\\", "x y", "z", NULL});
  expect_words("p a\\\\\\b d\"e f\"g", (const char *[]){"p", "a\\\\\\b", "de fg", NULL});
  expect_words("p a\\\\\\\"b a\\\\\\\\\"b c\"", (const char *[]){"p", "a\\\"b", "a\\\\b c", NULL});
  expect_words("p \"\" a\"b\"\" c", (const char *[]){"p", "", "ab\" c", NULL});
  assert_string_equal(command_line_from("p  \"a b\"   c  \"d", 2), "c  \"d");
}

/* What cmd passes on of a word. Outside quotes, none of its own signs may be left. */
static char *after_cmd(const char *typed) {
  struct text line = {0};
  text_add(&line, "p ");
  for (bool is_quoted = false; *typed; typed++) {
    is_quoted ^= *typed == '"';
    assert_true(*typed != '%' && (is_quoted || !strchr(" &|<>()", *typed)));
    typed += !is_quoted && *typed == '^';
    text_add_bytes(&line, typed, 1);
  }
  return text_take(&line);
}

TEST(any_word_survives_being_quoted) {
  static const char *const pieces[] = {"a", " ", "\\", "\"", "&", "%", "^", "\t", "я", "("};
  for (int round = 0; round < ROUNDS; round++) {
    char word[TEXT_SIZE];
    random_text(word, pieces, COUNT_OF(pieces));
    const char *const words[] = {"p", word, NULL};
    OWNED char *joined = command_line_join(words);
    expect_words(joined, words);
    OWNED char *typed = quoted_word(word, FAMILY_WINDOWS);
    OWNED char *passed = after_cmd(typed);
    expect_words(passed, words);
  }
}

static size_t comparisons;

static int compare_addresses(const void *a, const void *b) {
  comparisons++;
  return COMPARE((uintptr_t)a, (uintptr_t)b);
}

static void unmark(void *key) {
  assert_true(*(bool *)key);
  *(bool *)key = false;
}

TEST(a_tree_holds_its_keys_and_stays_shallow_when_they_come_in_order) {
  static bool is_in[ROUNDS];
  void *root = NULL;
  for (size_t round = 0; round < 3 * (size_t)ROUNDS; round++) {
    bool *key = &is_in[round < ROUNDS ? round : random_below(ROUNDS)];
    assert_int_equal(tree_find(key, &root, compare_addresses) != NULL, *key);
    if (*key)
      assert_non_null(tree_remove(key, &root, compare_addresses));
    else
      assert_ptr_equal(*(void **)tree_add(key, &root, compare_addresses), key);
    *key = !*key;
  }
  assert_true(comparisons < 3 * (size_t)ROUNDS * 100);
  tree_free(root, unmark);
  assert_null(memchr(is_in, true, sizeof is_in));
}

#define RULE_OF(...)                                                                               \
  rule_from_unwind_codes((const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}), 0)

TEST(unwind_codes_give_the_frames_end_and_the_saved_frame_pointer) {
  /* push rbp; push rbx; sub rsp, 40 */
  struct unwind_rule rule = RULE_OF(1, 6, 3, 0, 6, 0x42, 2, 0x30, 1, 0x50, 0, 0);
  assert_true(rule.base == UNWIND_FROM_STACK && rule.end_offset == 64 && rule.frame_offset == -16);
  /* push rbp; sub rsp, 256; lea rbp, [rsp + 32] */
  rule = RULE_OF(1, 13, 4, 0x25, 13, 0x03, 8, 0x01, 32, 0, 1, 0x50);
  assert_true(rule.base == UNWIND_FROM_FRAME && rule.end_offset == 240 && rule.frame_offset == -16);
  /* A part that saves rbp at [rsp + 48], of a function that did: sub rsp, 40 */
  rule = RULE_OF(0x21, 5, 2, 0, 5, 0x54, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 20, 0, 0, 0, 1, 4, 1, 0, 4,
                 0x42, 0, 0);
  assert_true(rule.end_offset == 48 && rule.frame == FRAME_SAVED_AT_END && rule.frame_offset == 0);
  /* r13 as the frame pointer */
  assert_int_equal(RULE_OF(1, 4, 1, 0x0d, 4, 0x03, 0, 0).base, UNWIND_NOTHING);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(patterns_match_as_with_glibc),
      cmocka_unit_test(lines_split_as_the_c_library_of_windows_does_it),
      cmocka_unit_test(any_word_survives_being_quoted),
      cmocka_unit_test(a_tree_holds_its_keys_and_stays_shallow_when_they_come_in_order),
      cmocka_unit_test(unwind_codes_give_the_frames_end_and_the_saved_frame_pointer),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
