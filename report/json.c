#include "report/json.h"

#include "merge/profile.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Only these mean anything to HTML inside a script, where the page has its data. */
static bool starts_markup(const char *text) {
  return text[0] == '<' && (text[1] == '/' || text[1] == '!');
}

static bool stands_for_itself(const char *text) {
  if (*text > '<')
    return *text <= '~' && *text != '\\';
  return *text >= '#' && !starts_markup(text);
}

static void write_quoted(FILE *out, const char *text) {
  fputc_unlocked('"', out);
  while (*text) {
    if (stands_for_itself(text)) {
      fputc_unlocked(*text++, out);
      continue;
    }
    const char *start = text;
    uint32_t character = next_character(&text);
    if (character == '"' || character == '\\')
      fprintf(out, "\\%c", (char)character);
    else if (character == '\n')
      fputs_unlocked("\\n", out);
    else if (is_unsafe_character(character) || character == '<')
      fprintf(out, "\\u%04x", character == INVALID_CHARACTER ? 0xfffdU : character);
    else
      fwrite_unlocked(start, 1, (size_t)(text - start), out);
  }
  fputc_unlocked('"', out);
}

static void break_line(const struct json *json, unsigned depth) {
  fprintf(json->out, "\n%*s", (int)(2 * depth), "");
}

static void begin_member(struct json *json, const char *key) {
  bool expanded = json->depth && json->depth <= json->expanded_depth;
  if (json->has_members)
    fputs_unlocked(expanded ? "," : ", ", json->out);
  if (expanded)
    break_line(json, json->depth);
  json->has_members = true;
  if (key) {
    write_quoted(json->out, key);
    fputs_unlocked(": ", json->out);
  }
}

void json_open(struct json *json, const char *key, char bracket) {
  begin_member(json, key);
  fputc_unlocked(bracket, json->out);
  json->depth++;
  json->has_members = false;
}

void json_close(struct json *json, char bracket) {
  if (json->has_members && json->depth <= json->expanded_depth)
    break_line(json, json->depth - 1);
  fputc_unlocked(bracket, json->out);
  json->has_members = --json->depth;
  if (!json->depth)
    fputc_unlocked('\n', json->out);
}

void json_string(struct json *json, const char *key, const char *text) {
  begin_member(json, key);
  if (text)
    write_quoted(json->out, text);
  else
    fputs_unlocked("null", json->out);
}

void json_bytes(struct json *json, const char *key, const char *bytes, size_t length) {
  OWNED char *text = bytes ? must(strndup(bytes, length)) : NULL;
  json_string(json, key, text);
}

void json_unsigned(struct json *json, const char *key, uint64_t number) {
  if (number == GTAP_UNKNOWN) {
    json_string(json, key, NULL);
    return;
  }
  begin_member(json, key);
  fprintf(json->out, "%" PRIu64, number);
}

void json_signed(struct json *json, const char *key, int64_t number) {
  begin_member(json, key);
  fprintf(json->out, "%" PRId64, number);
}

void json_real(struct json *json, const char *key, double number) {
  if (!isfinite(number)) {
    json_string(json, key, NULL);
    return;
  }
  begin_member(json, key);
  fprintf(json->out, "%.12g", number);
}

void json_literal(struct json *json, const char *key, const char *spelling) {
  begin_member(json, key);
  fputs_unlocked(spelling, json->out);
}

void json_bool(struct json *json, const char *key, bool value) {
  json_literal(json, key, value ? "true" : "false");
}

void json_ratio(struct json *json, const char *key, double part, uint64_t whole) {
  if (!whole) {
    json_string(json, key, NULL);
    return;
  }
  begin_member(json, key);
  fprintf(json->out, "%.6g", part / (double)whole);
}

void json_strings(struct json *json, const char *key, const struct strings *strings) {
  json_open(json, key, '[');
  FOR_EACH (text, *strings)
    json_string(json, NULL, *text);
  json_close(json, ']');
}

void json_resources(struct json *json, const struct resources *resources) {
  json_unsigned(json, "registers", resources->registers);
  json_unsigned(json, "scalar_registers", resources->scalar_registers);
  json_unsigned(json, "shared_bytes", resources->shared_bytes);
  json_unsigned(json, "scratch_bytes", resources->scratch_bytes);
}

void json_sizes(struct json *json, const char *key, const uint64_t sizes[3]) {
  if (sizes[0] == GTAP_UNKNOWN) {
    json_string(json, key, NULL);
    return;
  }
  json_open(json, key, '[');
  for (size_t axis = 0; axis < 3 && sizes[axis] != GTAP_UNKNOWN; axis++)
    json_unsigned(json, NULL, sizes[axis]);
  json_close(json, ']');
}
