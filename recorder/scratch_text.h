/* A text that is put together for a record, without malloc. It may be as long as the format allows.
 * One that is longer is cut, and then ends in "...". */
#pragma once

#include "format/codec.h"

#include <stdbool.h>
#include <stdint.h>

#define CUT_MARK "..."

struct scratch_text {
  char *bytes; /* always ends in a zero */
  size_t length;
  size_t room;
  bool is_cut;
  char first[512];
};

static inline void scratch_begin(struct scratch_text *text) {
  text->bytes = text->first;
  text->length = 0;
  text->room = sizeof text->first - 1;
  text->is_cut = false;
  text->first[0] = '\0';
}

void scratch_add_bytes(struct scratch_text *text, const char *bytes, size_t length);
/* NULL adds nothing. */
void scratch_add(struct scratch_text *text, const char *string);
/* As UTF-8, whatever the program's locale. */
void scratch_add_character(struct scratch_text *text, uint32_t point);
void scratch_end(struct scratch_text *text);

/* Shows that the text before `end` was cut there. */
void mark_as_cut(char *end);
