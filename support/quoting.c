#include "support/quoting.h"

#include "base/redaction.h"

#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:"

static void add_for_sh(struct text *text, const char *word) {
  if (*word && !word[strspn(word, PLAIN ",@%")]) {
    text_add(text, "%s", word);
    return;
  }
  text_add(text, "'");
  for (; *word; word++) {
    if (*word == '\'')
      text_add(text, "'\\''");
    else
      text_add_bytes(text, word, 1);
  }
  text_add(text, "'");
}

/* Inside quotes. A doubled quote keeps cmd inside them too. Backslashes count double before one. */
static void add_between_quotes(struct text *text, const char *part, size_t length) {
  text_add(text, "\"");
  for (const char *at = part; at < part + length; at++) {
    const char *next = at + strspn(at, "\\");
    text_add_bytes(text, at, 1);
    if (*next == '"' || next == part + length)
      text_add_bytes(text, at, 1);
  }
  text_add(text, "\"");
}

/* cmd replaces %NAME% even inside quotes, so those signs stand outside, each after a ^. */
static void add_for_cmd(struct text *text, const char *word) {
  if (*word && !word[strspn(word, PLAIN "\\~")]) {
    text_add(text, "%s", word);
    return;
  }
  const char *at = word;
  do {
    size_t length = strcspn(at, "%");
    if (length || !*word)
      add_between_quotes(text, at, length);
    for (at += length; *at == '%'; at++)
      text_add(text, "^%%");
  } while (*at);
}

void text_add_quoted(struct text *text, const char *word, enum os_family family) {
  (family == FAMILY_WINDOWS ? add_for_cmd : add_for_sh)(text, word);
}

char *quoted_word(const char *word, enum os_family family) {
  struct text text = {0};
  text_add_quoted(&text, word, family);
  return text_take(&text);
}

char *quoted_line(const struct strings *words, enum os_family family) {
  struct text text = {0};
  FOR_EACH (word, *words) {
    text_separate(&text, " ");
    text_add_quoted(&text, *word, family);
  }
  return text_take(&text);
}

char *redacted_shell_line(const struct strings *words) {
  struct strings safe = {0};
  FOR_EACH (word, *words)
    APPEND(safe, must(redact_argument(word > words->items ? word[-1] : NULL, *word)));
  char *line = shell_line(&safe);
  strings_free(&safe);
  return line;
}
