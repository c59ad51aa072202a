#include "base/os/stacks.h"

#include "base/macros.h"
#include "base/os/linux/procfs.h"

#include <execinfo.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

/* The C library unwinds by the tables that exceptions use, so frame pointers do not matter. */
int os_unwind(void **addresses, int most) {
  return backtrace(addresses, most);
}

static void read_build_id(struct code_location *location, const ElfW(Phdr) * notes) {
  const uint8_t *at =
      (const uint8_t *)(location->base + notes->p_vaddr); // NOLINT(performance-no-int-to-ptr)
  size_t alignment = MAX(notes->p_align, 4) - 1;
  for (const uint8_t *end = at + notes->p_memsz; at + sizeof(ElfW(Nhdr)) <= end;) {
    const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
    const uint8_t *bytes = at + ((sizeof *note + note->n_namesz + alignment) & ~alignment);
    at = bytes + ((note->n_descsz + alignment) & ~alignment);
    if (note->n_type == NT_GNU_BUILD_ID && at <= end) {
      location->build_id = bytes;
      location->build_id_length = MIN(note->n_descsz, LONGEST_BUILD_ID);
    }
  }
}

static int find_library(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  struct code_location *location = context;
  const ElfW(Phdr) *end = library->dlpi_phdr + library->dlpi_phnum;
  for (const ElfW(Phdr) *segment = library->dlpi_phdr; segment < end; segment++)
    location->found |= segment->p_type == PT_LOAD &&
                       location->address - library->dlpi_addr - segment->p_vaddr < segment->p_memsz;
  if (!location->found)
    return 0;
  location->base = library->dlpi_addr;
  location->name = library->dlpi_name;
  for (const ElfW(Phdr) *segment = library->dlpi_phdr; segment < end; segment++)
    if (segment->p_type == PT_NOTE)
      read_build_id(location, segment);
  return 1;
}

void os_locate_code(struct code_location *location) {
  dl_iterate_phdr(find_library, location);
}

void os_code_path(const struct code_location *location, char path[PATH_MAX]) {
  if (!realpath(*location->name ? location->name : OWN_EXECUTABLE, path))
    snprintf(path, PATH_MAX, "%s", location->name);
}
