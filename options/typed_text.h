/* Text as people type and save it: with any line endings, a byte-order mark, stray or no-break
 * spaces, quotes and comments. These functions change the text in place, and return parts of it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ZERO_BYTES_PROBLEM "it holds zero bytes, as UTF-16 does; save it as UTF-8"

/* A new string. NULL if the file is unreadable, larger than `limit` or no text; `*problem` says
 * which. */
char *typed_read(const char *path, size_t limit, const char **problem);

/* The next line, without its ending and a byte-order mark; NULL after the last. */
char *typed_cut_line(char **rest);
/* The same, trimmed. */
char *typed_next_line(char **rest);

/* The length of the blank at `at`, or 0. What cannot be seen counts as a blank. */
size_t typed_blank(const char *at);
char *typed_skip_blanks(char *text);
char *typed_trim(char *text);
/* Cuts the next word from a line, and moves past the blanks after it. Empty at the end. */
char *typed_next_word(char **line);

/* The length of the opening quote at `at`, straight or curly, or 0. */
size_t typed_quote(const char *at);
/* For text at an opening quote: what the quotes enclose, with `*rest` at the next thing after them.
 * NULL if they are not closed. */
char *typed_unquote(char *text, char **rest);

/* A trimmed value, without its quotes and without the comment that one of `marks` starts after a
 * blank. NULL if it starts with a quote that does not enclose all of it. */
char *typed_value(char *value, const char *marks);

/* cmd leaves single quotes round an argument, and double ones round a variable's value. Returns a
 * new string, which on Windows is without that `quote`; NULL without memory. */
char *typed_argument(const char *text, char quote);
