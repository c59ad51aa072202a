/* A call's arguments, or a plain record's fields, decoded by the types that describe them. */
#pragma once

#include "merge/stream/event.h"
#include "report/export/value.h"

struct arguments {
  size_t count;
  struct member members[CODEC_MAX_FIELDS];
  struct value values[CODEC_MAX_FIELDS];
  struct strings texts;
};

/* They are valid as long as the event is. */
void arguments_decode(struct arguments *arguments, const struct event *call);
void arguments_free(struct arguments *arguments);

/* Whether it is the value of a kernel argument or a fill pattern, and not about the call. */
bool is_program_data(const struct event *call, const struct member *member);

void write_arguments(struct json *json, const char *key, const struct event *call);
