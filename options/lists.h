/* Lists of names, as users write them: with commas, or in a file with one on each line. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LONGEST_ITEM = 4096 };

/* Copies the next item of a comma-separated list, trimmed. A backslash protects a comma. */
bool list_next(const char **list, char item[LONGEST_ITEM]);

/* Turns a file's text into such a list. Line endings, a byte-order mark, blank lines, stray spaces
 * and lines that start with # make no difference. A new string; NULL if the text is UTF-16. */
char *list_from_lines(const char *text, size_t length);

/* The same for a file. On failure, `*problem` says why. */
char *list_read(const char *path, const char **problem);
