#include "report/export/value.h"

#include <string.h>

struct value owned_value(struct strings *owner, char *text) {
  if (text)
    APPEND(*owner, text);
  return text_value(text);
}

/* Backwards from `end`. printf would take most of an export's time. */
ALWAYS_INLINE char *spell_digits(char *end, uint64_t number, unsigned base) {
  do
    *--end = "0123456789abcdef"[number % base];
  while (number /= base);
  return end;
}

static char *spell_sizes(char *end, const uint64_t sizes[3]) {
  size_t axes = 1;
  while (axes < 3 && sizes[axes] != GTAP_UNKNOWN)
    axes++;
  while (--axes) {
    end = spell_digits(end, sizes[axes], 10);
    *--end = 'x';
  }
  return spell_digits(end, sizes[0], 10);
}

const char *value_spelling(const struct value *value, char buffer[SPELLING_SIZE]) {
  char *at = buffer + SPELLING_SIZE - 1;
  *at = '\0';
  switch (value->type) {
  case VALUE_TEXT:
  case VALUE_SYMBOL:
    return value->text;
  case VALUE_BOOL:
    return value->number ? "true" : "false";
  case VALUE_REAL:
    snprintf(buffer, SPELLING_SIZE, "%.15g", value->real);
    for (int digits = 16; value->is_exact && digits <= 17 && strtod(buffer, NULL) != value->real;
         digits++)
      snprintf(buffer, SPELLING_SIZE, "%.*g", digits, value->real);
    return buffer;
  case VALUE_HEX:
    at = spell_digits(at, value->number, 16);
    *--at = 'x';
    *--at = '0';
    return at;
  case VALUE_SIZES:
    return spell_sizes(at, value->sizes);
  case VALUE_ABSENT:
  case VALUE_UNKNOWN:
    return at;
  default: {
    bool negative = value->type == VALUE_SIGNED && value->signed_number < 0;
    at = spell_digits(at, negative ? -value->number : value->number, 10);
    if (negative)
      *--at = '-';
    return at;
  }
  }
}

void json_value(struct json *json, const char *key, const struct value *value) {
  char buffer[SPELLING_SIZE];
  const char *spelling = value_spelling(value, buffer);
  if (!value_is_known(value))
    json_string(json, key, NULL);
  else if (value->type == VALUE_SIZES)
    json_sizes(json, key, value->sizes);
  else if (value->type >= VALUE_HEX)
    json_string(json, key, spelling);
  else
    json_literal(json, key, spelling);
}

void json_member(struct json *json, const struct member *member) {
  if (!member->is_list) {
    json_value(json, member->name, member->values);
    return;
  }
  json_open(json, member->name, '[');
  for (size_t at = 0; at < member->count; at++)
    json_value(json, NULL, &member->values[at]);
  json_close(json, ']');
}

void json_members(struct json *json, const char *key, const struct member *members, size_t count) {
  json_open(json, key, '{');
  for (size_t at = 0; at < count; at++)
    json_member(json, &members[at]);
  json_close(json, '}');
}

const char *as_utf8(const char *text, struct text *buffer) {
  static const char replacement[] = "\xef\xbf\xbd";
  const char *uncopied = text;
  const char *at = text;
  buffer->length = 0;
  while (*at) {
    if ((unsigned char)*at < 0x80) {
      at++;
    } else if (next_character(&at) == INVALID_CHARACTER) {
      text_add_bytes(buffer, uncopied, (size_t)(at - 1 - uncopied));
      text_add_bytes(buffer, replacement, strlen(replacement));
      uncopied = at;
    }
  }
  if (uncopied == text)
    return text;
  text_add_bytes(buffer, uncopied, (size_t)(at - uncopied));
  return buffer->bytes;
}

void write_fixed_point(FILE *out, int64_t number, size_t decimals) {
  char buffer[SPELLING_SIZE];
  char *end = buffer + sizeof buffer;
  memset(buffer, '0', sizeof buffer);
  char *first = spell_digits(end, number < 0 ? -(uint64_t)number : (uint64_t)number, 10);
  first = MIN(first, end - decimals - 1);
  if (number < 0)
    *--first = '-';
  fwrite_unlocked(first, 1, (size_t)(end - first) - decimals, out);
  fputc_unlocked('.', out);
  fwrite_unlocked(end - decimals, 1, decimals, out);
}
