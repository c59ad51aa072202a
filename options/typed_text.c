#include "options/typed_text.h"

#include "base/files.h"
#include "base/macros.h"
#include "base/os/names.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

char *typed_read(const char *path, size_t limit, const char **problem) {
  size_t length = 0;
  char *text = read_file(path, limit + 1, &length);
  if (!text)
    *problem = strerror(errno);
  else if (strlen(text) != length)
    *problem = ZERO_BYTES_PROBLEM;
  else if (length > limit)
    *problem = "it is too large for a file of this kind";
  else
    return text;
  free(text);
  return NULL;
}

char *typed_cut_line(char **rest) {
  char *line = *rest;
  if (!line || !*line)
    return NULL;
  char *end = line + strcspn(line, "\r\n");
  *rest = end + (starts_with(end, "\r\n") ? 2 : *end != '\0');
  *end = '\0';
  return line + (skip_byte_order_mark(line) - line);
}

char *typed_next_line(char **rest) {
  char *line = typed_cut_line(rest);
  return line ? typed_trim(line) : NULL;
}

size_t typed_blank(const char *at) {
  /* No-break spaces, a space of no width, and the byte-order mark. */
  static const char *const wide[] = {"\u00a0", "\u202f", "\u200b", "\ufeff"};
  enum { DOS_END_OF_FILE = 0x1a };
  if ((unsigned char)*at < 0x80)
    return *at == ' ' || *at == '\t' || *at == '\f' || *at == DOS_END_OF_FILE;
  for (size_t which = 0; which < COUNT_OF(wide); which++)
    if (starts_with(at, wide[which]))
      return strlen(wide[which]);
  return 0;
}

char *typed_skip_blanks(char *text) {
  for (size_t blank; (blank = typed_blank(text));)
    text += blank;
  return text;
}

char *typed_trim(char *text) {
  text = typed_skip_blanks(text);
  char *end = text;
  for (char *at = text; *at; at = typed_skip_blanks(at))
    end = ++at;
  *end = '\0';
  return text;
}

char *typed_next_word(char **line) {
  char *word = typed_skip_blanks(*line);
  char *end = word;
  while (*end && !typed_blank(end))
    end++;
  *line = typed_skip_blanks(end);
  *end = '\0';
  return word;
}

static const struct quotes {
  const char *open;
  const char *close;
} * quotes_at(const char *at) {
  static const struct quotes pairs[] = {
      {"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};
  for (size_t which = 0; which < COUNT_OF(pairs); which++)
    if (starts_with(at, pairs[which].open))
      return &pairs[which];
  return NULL;
}

size_t typed_quote(const char *at) {
  return quotes_at(at) ? strlen(quotes_at(at)->open) : 0;
}

char *typed_unquote(char *text, char **rest) {
  const struct quotes *quotes = quotes_at(text);
  char *inside = text + strlen(quotes->open);
  char *out = inside;
  char *at = inside;
  while (*at && !starts_with(at, quotes->close)) {
    at += *text == '"' && starts_with(at, "\\\"");
    *out++ = *at++;
  }
  if (!*at)
    return NULL;
  *rest = typed_skip_blanks(at + strlen(quotes->close));
  *out = '\0';
  return inside;
}

char *typed_value(char *value, const char *marks) {
  char *start = typed_skip_blanks(value);
  if (typed_quote(start)) {
    char *rest = NULL;
    char *inside = typed_unquote(start, &rest);
    return inside && (!*rest || strchr(marks, *rest)) ? inside : NULL;
  }
  for (char *at = value; *at;) {
    char *next = typed_skip_blanks(at);
    if (next > at && *next && strchr(marks, *next))
      *at = '\0';
    else
      at = next > at ? next : at + 1;
  }
  return typed_trim(value);
}

char *typed_argument(const char *text, char quote) {
  const char *close =
      OS_FAMILY == FAMILY_WINDOWS && *text == quote ? strchr(text + 1, quote) : NULL;
  return close && !close[1] ? strndup(text + 1, (size_t)(close - text - 1)) : strdup(text);
}
