#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Reads up to `limit` bytes into a new string; `length` may be NULL. Returns NULL and sets errno
 * on failure. Works on /proc, where files have no size. */
char *read_file(const char *path, size_t limit, size_t *length);

/* Editors on Windows put one at the start of a text file. */
const char *skip_byte_order_mark(const char *text);

/* Like `mkdir -p`, by way of nothing that another user planted. Sets errno on failure. */
bool make_directories(const char *path);

/* A new string. The path need not exist. Returns NULL and sets errno on failure. */
char *absolute_path(const char *path);

const char *base_name(const char *path);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

/* Keeps letters, digits, `.`, `_` and `-`, and turns all else into `_`. */
void make_safe_for_file_name(char *text);
