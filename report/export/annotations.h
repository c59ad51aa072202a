/* What the program attached to a range or a mark: its colour, its category and its payload. */
#pragma once

#include "merge/stream/event.h"
#include "report/export/value.h"

/* A zeroed struct is ready. A value that the range does not have is absent. */
struct annotations {
  struct value color; /* "#rrggbb" */
  struct value category_id;
  struct value category; /* its name, or else its number as text */
  /* Empty; one member that is named "payload"; or any number named "payload.NAME". */
  ARRAY(struct member) payload;

  ARRAY(struct value) values;
  struct text texts;
  char color_text[sizeof "#rrggbb"];
  char category_text[SPELLING_SIZE];
};

/* What it sets is valid as long as the event is, and until the next call. */
void annotations_read(struct annotations *annotations, const struct event *range);
void annotations_free(struct annotations *annotations);

/* A member's name without "payload."; NULL if it is the whole payload. */
const char *payload_member_name(const struct member *member);
/* As a number, a text, a list or an object. There must be one. */
void write_payload(struct json *json, const char *key, const struct annotations *annotations);
