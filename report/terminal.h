/* Text for people: colour, width and characters suited to where it goes. */
#pragma once

#include "support/text.h"

#include <stdio.h>

struct terminal {
  FILE *out;
  size_t width; /* SIZE_MAX where lines may be any length */
  bool colour;
  bool unicode;
};

enum style {
  STYLE_PLAIN,
  STYLE_BOLD,
  STYLE_DIM,
  STYLE_GOOD,
  STYLE_WARNING,
  STYLE_BAD,
  STYLE_ACCENT
};

struct terminal terminal_for(FILE *out);

/* Control characters in `text` are shown as \xNN. */
void terminal_write(const struct terminal *terminal, enum style style, const char *text);

/* Writes `text` from column `indent` on, broken at spaces to fit, and ends the line. What stands in
 * backquotes is a command to copy, and is never broken. */
void terminal_paragraph(const struct terminal *terminal, size_t indent, const char *text);

/* The same, after a short label. */
void terminal_labelled(const struct terminal *terminal, const char *label, const char *text);

/* In columns, of printable text. */
size_t terminal_width_of(const char *text);
/* A new string of at most `width` columns. */
char *terminal_shorten(const struct terminal *terminal, const char *text, size_t width);
