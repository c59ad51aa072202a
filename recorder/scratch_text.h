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
/* Adds UTF-8, UTF-16 or UTF-32, by `unit_size`, up to a zero or `most` units. `units` may be NULL.
 * Returns how many it read. */
size_t scratch_add_units(struct scratch_text *text, const void *units, size_t unit_size,
                         size_t most);
void scratch_end(struct scratch_text *text);

/* Shows that the text before `end` was cut there. */
void mark_as_cut(char *end);
