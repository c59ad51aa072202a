/* Building strings, and keeping other people's bytes harmless in them. */
#pragma once

#include "support/alloc.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

/* A growing string. A zeroed one is empty. */
struct text {
  char *bytes;
  size_t length;
  size_t capacity;
};

PRINTF_LIKE(2) void text_add(struct text *text, const char *format, ...);
void text_add_bytes(struct text *text, const char *bytes, size_t length);
/* Adds `separator` unless the text is empty. */
void text_separate(struct text *text, const char *separator);
/* Hands the string to the caller. */
char *text_take(struct text *text);

/* These return new strings. */
PRINTF_LIKE(1) char *format_text(const char *format, ...);
__attribute__((format(PRINTF_DIALECT, 1, 0))) char *format_list(const char *format,
                                                                va_list arguments);
char *strings_join(const struct strings *strings, const char *separator);
/* NULL for any other path, in which letter case counts. */
char *lowered_if_of_windows(const char *path);
/* The output name that expands to exactly `path`. */
char *escape_percent_signs(const char *path);

/* Frees a string when its variable goes out of scope. */
#define OWNED __attribute__((cleanup(free_owned)))
static inline void free_owned(char **text) {
  free(*text);
}

#define INVALID_CHARACTER UINT32_MAX

/* Decodes the UTF-8 character at `*at`, which is not the end of the string, and moves past it.
 * A stray byte gives INVALID_CHARACTER. */
uint32_t next_character(const char **at);
/* The columns that it takes on a terminal. */
size_t character_width(uint32_t character);
/* Control characters, those that reorder text, and INVALID_CHARACTER. */
bool is_unsafe_character(uint32_t character);
/* A new string in which the bytes of unsafe characters read \xNN. */
char *printable(const char *text);

static inline const char *plural(uint64_t count, const char *one, const char *many) {
  return count == 1 ? one : many;
}

static inline const char *or_unknown(const char *text) {
  return text ? text : "unknown";
}
