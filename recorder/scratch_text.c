#include "recorder/scratch_text.h"

#include "base/os/mappings.h"

#include <errno.h>
#include <string.h>

void mark_as_cut(char *end) {
  memset(end - strlen(CUT_MARK), *CUT_MARK, strlen(CUT_MARK));
}

static void grow(struct scratch_text *text) {
  char *larger = NULL;
  KEEPING_ERRNO(larger = os_map_memory(CODEC_MAX_TEXT + 1));
  if (!larger)
    return;
  text->bytes = memcpy(larger, text->first, text->length);
  text->room = CODEC_MAX_TEXT;
}

void scratch_add_bytes(struct scratch_text *text, const char *bytes, size_t length) {
  if (UNLIKELY(length > text->room - text->length) && text->bytes == text->first && !text->is_cut)
    grow(text);
  size_t taken = MIN(length, text->room - text->length);
  *(char *)mempcpy(text->bytes + text->length, bytes, taken) = '\0';
  text->length += taken;
  if (UNLIKELY(taken < length)) {
    text->is_cut = true;
    mark_as_cut(text->bytes + text->length);
  }
}

void scratch_add(struct scratch_text *text, const char *string) {
  if (string)
    scratch_add_bytes(text, string, strnlen(string, CODEC_MAX_TEXT + 1));
}

/* As UTF-8, whatever the program's locale. */
static void add_character(struct scratch_text *text, uint32_t point) {
  char bytes[4];
  size_t length = 0;
  point = point <= 0x10ffff ? point : 0xfffd;
  int extra = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  bytes[length++] = (char)(extra ? (0xff80U >> extra & 0xff) | point >> 6 * extra : point);
  while (extra--)
    bytes[length++] = (char)(0x80 | (point >> 6 * extra & 0x3f));
  scratch_add_bytes(text, bytes, length);
}

static uint32_t unit_at(const void *units, size_t unit_size, size_t at) {
  uint32_t unit = 0;
  memcpy(&unit, (const char *)units + at * unit_size, unit_size);
  return unit;
}

size_t scratch_add_units(struct scratch_text *text, const void *units, size_t unit_size,
                         size_t most) {
  size_t at = 0;
  while (units && at < most && !text->is_cut) {
    uint32_t point = unit_at(units, unit_size, at++);
    if (!point)
      break;
    bool is_high_surrogate = unit_size == 2 && point >> 10 == 0xd800 >> 10;
    if (is_high_surrogate && at < most && unit_at(units, 2, at) >> 10 == 0xdc00 >> 10)
      point = 0x10000 + ((point & 1023) << 10 | (unit_at(units, 2, at++) & 1023));
    if (unit_size == 1)
      scratch_add_bytes(text, (char[]){(char)point}, 1);
    else
      add_character(text, point);
  }
  return at;
}

void scratch_end(struct scratch_text *text) {
  if (UNLIKELY(text->bytes != text->first))
    os_unmap(text->bytes, CODEC_MAX_TEXT + 1);
}
