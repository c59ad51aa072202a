#include "base/os/windows/patterns.h"

#include "base/macros.h"

#include <ctype.h>
#include <string.h>

/* Moves past a class such as [:digit:], if there is one, and says whether the letter is in it. */
static bool is_in_class(const char **at, unsigned char letter, bool *is_class) {
  static const struct {
    const char *name;
    int (*holds)(int);
  } classes[] = {{"[:alnum:]", isalnum}, {"[:alpha:]", isalpha},  {"[:digit:]", isdigit},
                 {"[:lower:]", islower}, {"[:punct:]", ispunct},  {"[:space:]", isspace},
                 {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit}};
  for (size_t which = 0; which < COUNT_OF(classes); which++) {
    size_t length = strlen(classes[which].name);
    if ((*is_class = strncmp(*at, classes[which].name, length) == 0)) {
      *at += length;
      return letter < 0x80 && classes[which].holds(letter);
    }
  }
  return false;
}

static unsigned char take_letter(const char **at) {
  *at += **at == '\\' && (*at)[1];
  return (unsigned char)*(*at)++;
}

/* `at` follows a `[`. Returns what follows the `]`, or NULL if there is none. */
static const char *read_set(const char *at, unsigned char letter, bool *is_in) {
  bool is_negated = *at == '!' || *at == '^';
  bool is_listed = false;
  for (const char *first = at += is_negated; *at && (*at != ']' || at == first);) {
    bool is_class = false;
    is_listed |= is_in_class(&at, letter, &is_class);
    if (is_class)
      continue;
    unsigned char low = take_letter(&at);
    unsigned char high = low;
    if (*at == '-' && at[1] && at[1] != ']') {
      at++;
      high = take_letter(&at);
    }
    is_listed |= low <= letter && letter <= high;
  }
  *is_in = is_listed != is_negated;
  return *at ? at + 1 : NULL;
}

/* Returns what follows the pattern's first item, or NULL unless that matches the letter. */
static const char *match_item(const char *pattern, unsigned char letter) {
  bool is_in = false;
  const char *after_set = *pattern == '[' ? read_set(pattern + 1, letter, &is_in) : NULL;
  if (after_set)
    return is_in ? after_set : NULL;
  if (*pattern == '?')
    return pattern + 1;
  bool is_over = !*pattern || (*pattern == '\\' && !pattern[1]);
  return !is_over && take_letter(&pattern) == letter ? pattern : NULL;
}

/* Only the latest `*` need ever take more of the text. */
bool pattern_matches(const char *pattern, const char *text) {
  const char *after_star = NULL;
  const char *star_end = NULL;
  while (*text) {
    if (*pattern == '*') {
      after_star = ++pattern;
      star_end = text;
    } else if ((pattern = match_item(pattern, (unsigned char)*text))) {
      text++;
    } else if (after_star) {
      pattern = after_star;
      text = ++star_end;
    } else {
      return false;
    }
  }
  return !pattern[strspn(pattern, "*")];
}
