/* A call's arguments, decoded by the types that its result file gives them. */
#pragma once

#include "merge/stream/walk.h"
#include "report/export/value.h"

struct arguments {
  size_t count;
  struct member members[CODEC_MAX_FIELDS];
  struct value values[CODEC_MAX_FIELDS];
  struct strings texts;
};

void arguments_decode(struct arguments *arguments, const struct call_event *call);
void arguments_free(struct arguments *arguments);

/* Whether it is the value of a kernel argument or a fill pattern, and not about the call. */
bool is_program_data(const struct call_event *call, const struct member *member);

void write_arguments(struct json *json, const char *key, const struct call_event *call);
