#include "base/os/windows/command_line.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

static void put(char **out, char letter, size_t count) {
  if (*out)
    *out = (char *)memset(*out, letter, count) + count;
}

/* Copies the word to `*out`, unless that is NULL, and returns the start of the next. Backslashes
 * escape only before a quote, and not at all in the program's name. */
static const char *read_word(const char *at, bool is_name, char **out) {
  for (bool is_quoted = false; *at && (is_quoted || !strchr(BLANKS, *at)); at++) {
    size_t slashes = is_name ? 0 : strspn(at, "\\");
    if (at[slashes] != '"') {
      put(out, *at, slashes ? slashes : 1);
      at += slashes ? slashes - 1 : 0;
      continue;
    }
    put(out, '\\', slashes / 2);
    at += slashes;
    bool is_doubled = slashes % 2 == 0 && is_quoted && at[1] == '"' && !is_name;
    if (slashes % 2 || is_doubled)
      put(out, '"', 1);
    else
      is_quoted = !is_quoted;
    at += is_doubled;
  }
  put(out, '\0', 1);
  return at + strspn(at, BLANKS);
}

char *command_line_split(const char *line, size_t *length) {
  char *words = malloc(strlen(line) + 1);
  char *out = words;
  for (const char *at = line; words && *at;)
    at = read_word(at, at == line, &out);
  *length = (size_t)(out - words);
  return words;
}

const char *command_line_from(const char *line, size_t word) {
  for (size_t at = 0; at < word; at++)
    line = read_word(line, !at, &(char *){NULL});
  return line;
}

char *command_line_join(const char *const *words) {
  size_t size = 1;
  for (const char *const *word = words; *word; word++)
    size += 2 * strlen(*word) + strlen(" \"\"");
  char *line = malloc(size);
  char *out = line;
  for (const char *const *word = words; line && *word; word++) {
    put(&out, ' ', word > words);
    put(&out, '"', 1);
    for (const char *at = *word; *at; at++) {
      char next = at[strspn(at, "\\")];
      put(&out, '\\', word > words && (next == '"' || !next));
      put(&out, *at, 1);
    }
    put(&out, '"', 1);
  }
  put(&out, '\0', 1);
  return line;
}
