#include "report/terminal.h"

#include "base/environment.h"
#include "base/os/terminal.h"
#include "support/units.h"

#include <string.h>

enum { LABEL_WIDTH = 12, NARROWEST = 40, ASSUMED_WIDTH = 80 };

struct terminal terminal_for(FILE *out) {
  struct terminal terminal = {.out = out, .width = SIZE_MAX, .unicode = os_terminal_reads_utf8()};
  units_use_unicode = terminal.unicode;
  if (os_is_terminal(out)) {
    unsigned width = os_terminal_size(out).columns;
    terminal.width = width ? width : ASSUMED_WIDTH;
    terminal.colour =
        !variable_or("NO_COLOR", NULL) && strcmp(variable_or("TERM", ""), "dumb") != 0;
  }
  size_t columns = strtoul(variable_or("COLUMNS", "0"), NULL, 10);
  if (columns)
    terminal.width = columns;
  terminal.width = MAX(terminal.width, NARROWEST);
  return terminal;
}

void terminal_write(const struct terminal *terminal, enum style style, const char *text) {
  static const char *const codes[] = {
      [STYLE_BOLD] = "1",       [STYLE_DIM] = "2",    [STYLE_GOOD] = "32",
      [STYLE_WARNING] = "1;33", [STYLE_BAD] = "1;31", [STYLE_ACCENT] = "36"};
  OWNED char *safe = printable(text);
  if (terminal->colour && style != STYLE_PLAIN && *safe)
    fprintf(terminal->out, "\033[%sm%s\033[0m", codes[style], safe);
  else
    fputs(safe, terminal->out);
}

size_t terminal_width_of(const char *text) {
  size_t width = 0;
  while (*text)
    width += character_width(next_character(&text));
  return width;
}

char *terminal_shorten(const struct terminal *terminal, const char *text, size_t width) {
  if (terminal_width_of(text) <= width)
    return must(strdup(text));
  const char *ellipsis = terminal->unicode ? "…" : "...";
  const char *end = text;
  size_t used = terminal_width_of(ellipsis);
  for (const char *next = text; *next; end = next) {
    used += character_width(next_character(&next));
    if (used > width)
      break;
  }
  return format_text("%.*s%s", (int)(end - text), text, ellipsis);
}

static size_t word_length(const char *text) {
  size_t length = 0;
  for (bool quoted = false; text[length] && (text[length] != ' ' || quoted); length++)
    quoted ^= text[length] == '`';
  return length;
}

void terminal_paragraph(const struct terminal *terminal, size_t indent, const char *text) {
  OWNED char *safe = printable(text);
  size_t column = indent;
  for (const char *at = safe; *at;) {
    size_t gap = strspn(at, " ");
    OWNED char *word = must(strndup(at + gap, word_length(at + gap)));
    size_t width = terminal_width_of(word);
    at += gap + strlen(word);
    if (column > indent && column + gap + width > terminal->width) {
      fputc('\n', terminal->out);
      column = 0;
      gap = indent;
    }
    fprintf(terminal->out, "%*s%s", (int)gap, "", word);
    column += gap + width;
  }
  fputc('\n', terminal->out);
}

void terminal_labelled(const struct terminal *terminal, const char *label, const char *text) {
  OWNED char *padded = format_text("  %-*s", LABEL_WIDTH - 2, label);
  terminal_write(terminal, STYLE_BOLD, padded);
  terminal_paragraph(terminal, LABEL_WIDTH, text);
}
