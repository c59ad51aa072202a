#include "support/text.h"

#include "base/files.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

void text_add_bytes(struct text *text, const char *bytes, size_t length) {
  text->bytes = array_reserve(text->bytes, &text->capacity, text->length + length + 1, 1);
  memcpy(text->bytes + text->length, bytes, length);
  text->length += length;
  text->bytes[text->length] = '\0';
}

char *format_list(const char *format, va_list arguments) {
  char *result = NULL;
  return must(vasprintf(&result, format, arguments) < 0 ? NULL : result);
}

char *format_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *result = format_list(format, arguments);
  va_end(arguments);
  return result;
}

void text_add(struct text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *addition = format_list(format, arguments);
  va_end(arguments);
  text_add_bytes(text, addition, strlen(addition));
  free(addition);
}

void text_separate(struct text *text, const char *separator) {
  if (text->length)
    text_add_bytes(text, separator, strlen(separator));
}

char *text_take(struct text *text) {
  text_add_bytes(text, "", 0);
  char *bytes = text->bytes;
  *text = (struct text){0};
  return bytes;
}

char *strings_join(const struct strings *strings, const char *separator) {
  struct text text = {0};
  FOR_EACH (string, *strings) {
    text_separate(&text, separator);
    text_add(&text, "%s", *string);
  }
  return text_take(&text);
}

char *lowered_if_of_windows(const char *path) {
  return is_windows_path(path) ? in_lower_case(must(strdup(path))) : NULL;
}

char *escape_percent_signs(const char *path) {
  struct text text = {0};
  for (; *path; path++)
    text_add(&text, *path == '%' ? "%%%c" : "%c", *path);
  return text_take(&text);
}

uint32_t next_character(const char **at) {
  utf8proc_int32_t character = 0;
  utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*at,
                                             (utf8proc_ssize_t)strnlen(*at, 4), &character);
  *at += length > 0 ? length : 1;
  return length > 0 ? (uint32_t)character : INVALID_CHARACTER;
}

size_t character_width(uint32_t character) {
  return character == INVALID_CHARACTER ? 1 : (size_t)utf8proc_charwidth((int32_t)character);
}

bool is_unsafe_character(uint32_t character) {
  bool control = character < ' ' || (character >= 0x7f && character <= 0x9f);
  bool reorders =
      (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
  return control || reorders || character == INVALID_CHARACTER;
}

char *printable(const char *text) {
  struct text result = {0};
  while (*text) {
    const char *start = text;
    if (!is_unsafe_character(next_character(&text)))
      text_add_bytes(&result, start, (size_t)(text - start));
    else
      for (; start < text; start++)
        text_add(&result, "\\x%02x", (unsigned char)*start);
  }
  return text_take(&result);
}
