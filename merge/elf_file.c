#include "merge/elf_file.h"

#include "support/text.h"

#include <string.h>

enum { SYMBOL_TABLE = 2, DYNAMIC_SYMBOLS = 11, FUNCTION_TYPE = 2 };

struct elf_header {
  char identity[16];
  uint16_t type, machine;
  uint32_t version;
  uint64_t entry, segments_offset, sections_offset;
  uint32_t flags;
  uint16_t size, segment_size, segment_count, section_size, section_count, names_section;
};

struct elf_section {
  uint32_t name, type;
  uint64_t flags, address, offset, size;
  uint32_t link, info;
  uint64_t alignment, entry_size;
};

struct elf_symbol {
  uint32_t name;
  uint8_t info, other;
  uint16_t section;
  uint64_t value, size;
};

struct elf_bytes {
  const char *bytes;
  size_t length;
  struct elf_header header; /* zero if it is no such file */
};

static bool holds(const struct elf_bytes *image, uint64_t offset, uint64_t size) {
  return offset <= image->length && size <= image->length - offset;
}

static struct elf_bytes image_of(const char *bytes, size_t length) {
  static const char start[] = "\177ELF\2\1";
  struct elf_bytes image = {.bytes = bytes, .length = length};
  if (length >= sizeof image.header && memcmp(bytes, start, strlen(start)) == 0)
    memcpy(&image.header, bytes, sizeof image.header);
  return image;
}

/* An empty one if it is not whole in the file. */
static struct elf_section section_at(const struct elf_bytes *image, size_t number) {
  struct elf_section section = {0};
  uint64_t first = image->header.sections_offset;
  if (number < image->header.section_count && holds(image, first, (number + 1) * sizeof section))
    memcpy(&section, image->bytes + first + number * sizeof section, sizeof section);
  return holds(image, section.offset, section.size) ? section : (struct elf_section){0};
}

/* Symbols may share a long name, so the list is cut at twice the file's size. */
static void add_functions(struct text *names, const struct elf_bytes *image,
                          struct elf_section table) {
  struct elf_section texts = section_at(image, table.link);
  struct elf_symbol symbol;
  for (size_t at = 0; at < table.size / sizeof symbol && names->length <= 2 * image->length; at++) {
    memcpy(&symbol, image->bytes + table.offset + at * sizeof symbol, sizeof symbol);
    if (!symbol.section || (symbol.info & 15) != FUNCTION_TYPE || symbol.name >= texts.size)
      continue;
    const char *name = image->bytes + texts.offset + symbol.name;
    text_add_bytes(names, name, strnlen(name, texts.size - symbol.name));
    text_add(names, ";");
  }
}

unsigned elf_machine(const char *bytes, size_t length) {
  return image_of(bytes, length).header.machine;
}

char *elf_function_names(const char *bytes, size_t length) {
  enum { MOST_TABLES = 2 };
  struct elf_bytes image = image_of(bytes, length);
  struct text names = {0};
  for (size_t at = 0, tables = 0; at < image.header.section_count && tables < MOST_TABLES; at++) {
    struct elf_section section = section_at(&image, at);
    if (section.type == SYMBOL_TABLE || section.type == DYNAMIC_SYMBOLS) {
      add_functions(&names, &image, section);
      tables++;
    }
  }
  return text_take(&names);
}
