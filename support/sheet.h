/* Tables as spreadsheets save them: with any of the usual separators, with cells in quotes, and
 * with the columns in any order. */
#pragma once

#include "support/alloc.h"

#include <stdbool.h>

/* Adds a line's cells, trimmed. They are parted by `expected` if that gives `width` of them, and
 * else by the separator that gives the most. Returns the separator that was used. */
char sheet_split(const char *line, char expected, size_t width, struct strings *cells);

/* Only letters and digits count, in either case. */
bool sheet_same_title(const char *a, const char *b);

#define NO_COLUMN SIZE_MAX
#define REPEATED_COLUMN (SIZE_MAX - 1)

/* The place of a title among `titles`, or one of those two. */
size_t sheet_column(const struct strings *titles, const char *title);

/* Whether a line is empty, holds only separators, or is a comment, which may be in quotes. */
bool sheet_is_blank(const char *line);
