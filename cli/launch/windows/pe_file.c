#include "cli/launch/windows/pe_file.h"

#include "base/os/files.h"

#include <string.h>

enum { MOST_SECTIONS = 96, MOST_IMPORTS = 1024, LONGEST_NAME = 255 };

/* Offsets in the file, in its header, and in an entry of the import table. */
enum { HEADER_PLACE = 60 };
enum { MACHINE = 4, SECTION_COUNT = 6, OPTIONAL_SIZE = 20, TRAITS = 22, OPTIONAL_PART = 24 };
enum { IMPORT_TABLE_32 = OPTIONAL_PART + 104, IMPORT_TABLE_64 = OPTIONAL_PART + 120 };
enum { IMPORT_NAME = 12, IMPORT_BYTES = 20 };

enum { MAGIC_MZ = 0x5a4d, MAGIC_PE = 0x4550, MAGIC_64_BITS = 0x20b, TRAIT_DLL = 0x2000 };

struct pe_reader {
  int file;
  size_t section_count;
  struct pe_section {
    char name[8];
    uint32_t memory_size, address, file_size, offset;
    uint32_t unused[4];
  } sections[MOST_SECTIONS];
};

/* 0 past the file's end. */
static uint32_t number_at(const struct pe_reader *reader, uint64_t offset, size_t size) {
  uint32_t number = 0;
  return os_read_at(reader->file, &number, size, offset) == (int64_t)size ? number : 0;
}

/* 0 if the file has no bytes for it. */
static uint64_t offset_of(const struct pe_reader *reader, uint32_t address) {
  for (size_t at = 0; address && at < reader->section_count; at++) {
    const struct pe_section *section = &reader->sections[at];
    if (address - section->address < section->file_size)
      return (uint64_t)section->offset + (address - section->address);
  }
  return 0;
}

static void read_imports(const struct pe_reader *reader, uint64_t table, struct strings *imports) {
  for (uint64_t entry = table; table && imports->count < MOST_IMPORTS; entry += IMPORT_BYTES) {
    char name[LONGEST_NAME + 1] = "";
    uint64_t offset = offset_of(reader, number_at(reader, entry + IMPORT_NAME, 4));
    if (!offset || os_read_at(reader->file, name, LONGEST_NAME, offset) <= 0)
      return;
    strings_add(imports, name);
  }
}

static struct pe_file read_open_file(struct pe_reader *reader) {
  uint64_t header = number_at(reader, HEADER_PLACE, 4);
  if (number_at(reader, 0, 2) != MAGIC_MZ || number_at(reader, header, 4) != MAGIC_PE)
    return (struct pe_file){0};
  struct pe_file file = {.machine = (uint16_t)number_at(reader, header + MACHINE, 2),
                         .is_dll = number_at(reader, header + TRAITS, 2) & TRAIT_DLL};
  uint32_t count = number_at(reader, header + SECTION_COUNT, 2);
  reader->section_count = MIN(count, MOST_SECTIONS);
  os_read_at(reader->file, reader->sections, reader->section_count * sizeof *reader->sections,
             header + OPTIONAL_PART + number_at(reader, header + OPTIONAL_SIZE, 2));
  bool has_64_bits = number_at(reader, header + OPTIONAL_PART, 2) == MAGIC_64_BITS;
  uint32_t table = number_at(reader, header + (has_64_bits ? IMPORT_TABLE_64 : IMPORT_TABLE_32), 4);
  read_imports(reader, offset_of(reader, table), &file.imports);
  return file;
}

struct pe_file pe_file_read(const char *path) {
  struct pe_reader reader = {.file = os_open_for_reading(path)};
  if (reader.file < 0)
    return (struct pe_file){0};
  struct pe_file file = read_open_file(&reader);
  os_close(reader.file);
  return file;
}
