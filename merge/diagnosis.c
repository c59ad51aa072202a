#include "merge/diagnosis.h"

#include "base/redaction.h"
#include "format/records.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const struct situation_text situations[SITUATION_COUNT] = {
#define SITUATION(name, its_code, its_message, ...)                                                \
  [name] = {.code = (its_code), .message = (its_message), .remedy = __VA_ARGS__},
#include "config/diagnoses.def"
};

static char *fill_in(const char *template, const char *const *details) {
  size_t count = 0;
  while (details[count])
    count++;
  struct text text = {0};
  for (const char *at = template; *at; at++) {
    size_t number = (size_t)(at[1] - '0');
    if (*at == '{' && number < count && at[2] == '}') {
      text_add(&text, "%s", details[number]);
      at += 2;
    } else {
      text_add_bytes(&text, at, 1);
    }
  }
  return text_take(&text);
}

static char *fill_in_remedy(const char *template, const char *const *details) {
  OWNED char *remedy = fill_in(template, details);
  return format_text("%s%s", remedy,
                     strstr(remedy, REDACTED) ? " Put the real values in place of " REDACTED "."
                                              : "");
}

struct diagnosis *diagnoses_add(struct diagnoses *list, enum situation situation,
                                const char *const *details) {
  const struct situation_text *text = &situations[situation];
  APPEND(*list, (struct diagnosis){.code = must(strdup(text->code)),
                                   .message = fill_in(text->message, details),
                                   .remedy = fill_in_remedy(text->remedy, details)});
  return &list->items[list->count - 1];
}

struct diagnosis *diagnoses_add_stored(struct diagnoses *list, const char *code,
                                       const char *message, const char *remedy,
                                       const char *evidence) {
  FOR_EACH (known, *list)
    if (strcmp(known->code, code) == 0 && strcmp(known->message, message) == 0)
      return known;
  APPEND(*list, (struct diagnosis){.code = must(strdup(code)),
                                   .message = must(strdup(message)),
                                   .remedy = must(strdup(remedy))});
  if (evidence)
    diagnosis_add_lines(&list->items[list->count - 1], evidence, SIZE_MAX);
  return &list->items[list->count - 1];
}

char *diagnosis_join_evidence(const struct diagnosis *diagnosis) {
  return strings_join(&diagnosis->evidence, "\n");
}

void diagnosis_add_evidence(struct diagnosis *diagnosis, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *line = format_list(format, arguments);
  va_end(arguments);
  APPEND(diagnosis->evidence, line);
}

void diagnosis_add_lines(struct diagnosis *diagnosis, const char *lines, size_t most) {
  for (size_t added = 0; *(lines += strspn(lines, "\r\n")); added++) {
    if (added == most) {
      diagnosis_add_evidence(diagnosis, "...");
      return;
    }
    size_t length = strcspn(lines, "\r\n");
    diagnosis_add_evidence(diagnosis, "%.*s", (int)length, lines);
    lines += length;
  }
}

bool diagnoses_include(const struct diagnoses *list, enum situation situation) {
  FOR_EACH (diagnosis, *list)
    if (strcmp(diagnosis->code, situations[situation].code) == 0)
      return true;
  return false;
}

void diagnoses_free(struct diagnoses *list) {
  FOR_EACH (diagnosis, *list) {
    free(diagnosis->code);
    free(diagnosis->message);
    free(diagnosis->remedy);
    strings_free(&diagnosis->evidence);
  }
  free(list->items);
  *list = (struct diagnoses){0};
}
