/* Words as one types them: for sh on Linux, and for cmd on Windows. The results are new strings. */
#pragma once

#include "base/os/names.h"
#include "support/text.h"

void text_add_quoted(struct text *text, const char *word, enum os_family family);
char *quoted_word(const char *word, enum os_family family);
char *quoted_line(const struct strings *words, enum os_family family);

/* For this system. */
static inline char *shell_word(const char *word) {
  return quoted_word(word, OS_FAMILY);
}

static inline char *shell_line(const struct strings *words) {
  return quoted_line(words, OS_FAMILY);
}

/* The same, without credentials. */
char *redacted_shell_line(const struct strings *words);

/* For names that are only listed, so that a report reads the same on every system. */
static inline char *listed_names(const struct strings *names) {
  return quoted_line(names, FAMILY_LINUX);
}
