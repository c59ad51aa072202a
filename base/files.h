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

/* Whether an absolute path, from any system, has a drive or a server as those of Windows do. */
bool is_windows_path(const char *path);

const char *base_name(const char *path);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
/* Changes it in place. */
char *in_lower_case(char *text);

/* Keeps letters, digits, `.`, `_` and `-`, and turns all else into `_`. */
void make_safe_for_file_name(char *text);
