#include "support/sheet.h"

#include "options/typed_text.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

#define SEPARATORS ",;\t|"

/* Two quotes stand for one. Returns what follows the closing one. */
static const char *add_quoted(struct text *cell, const char *at) {
  for (at++; *at && (*at != '"' || *++at == '"'); at++)
    text_add_bytes(cell, at, 1);
  return at;
}

static void split_at(const char *at, char separator, struct strings *cells) {
  do {
    struct text cell = {0};
    at += separator == ' ' ? 0 : strspn(at, " ");
    if (*at == '"')
      at = add_quoted(&cell, at);
    size_t length = strcspn(at, (char[]){separator, '\0'});
    text_add_bytes(&cell, at, length);
    at += length;
    OWNED char *whole = text_take(&cell);
    strings_add(cells, typed_trim(whole));
  } while (*at++);
}

static size_t count_cells(const char *line, char separator) {
  struct strings cells = {0};
  split_at(line, separator, &cells);
  size_t count = cells.count;
  strings_free(&cells);
  return count;
}

char sheet_split(const char *line, char expected, size_t width, struct strings *cells) {
  char best = expected;
  size_t most = count_cells(line, expected);
  bool fits = most == width;
  for (const char *other = SEPARATORS; *other && !fits; other++) {
    size_t count = count_cells(line, *other);
    if (count > most) {
      most = count;
      best = *other;
    }
  }
  split_at(line, best, cells);
  return best;
}

static const char *next_letter(const char *at) {
  while (*at && !isalnum((unsigned char)*at))
    at++;
  return at;
}

bool sheet_same_title(const char *a, const char *b) {
  for (;; a++, b++) {
    a = next_letter(a);
    b = next_letter(b);
    if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
      return !*a && !*b;
  }
}

size_t sheet_column(const struct strings *titles, const char *title) {
  size_t place = NO_COLUMN;
  for (size_t at = 0; at < titles->count; at++)
    if (sheet_same_title(titles->items[at], title))
      place = place == NO_COLUMN ? at : REPEATED_COLUMN;
  return place;
}

bool sheet_is_blank(const char *line) {
  line += strspn(line, SEPARATORS "\" ");
  return !*line || *line == '#';
}
