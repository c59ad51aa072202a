#include "recorder/stacks.h"

#include "base/map.h"
#include "recorder/lock.h"
#include "recorder/recorder.h"

#include <execinfo.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEEPEST_STACK = 64, MOST_STACKS = 1 << 16, LONGEST_BUILD_ID = 32, FRAME_TEXT = 40 };

bool stacks_wanted;

static struct guest_lock lock;
static struct map stack_ids;   /* by a hash of the addresses */
static struct map library_ids; /* by a hash of the path and build id */
HOLD_ACROSS_FORKS(lock);

static void start_afresh(void) {
  map_free(&stack_ids);
  map_free(&library_ids);
}
AFTER_FORK_UNDER(lock, start_afresh);

struct frame {
  uintptr_t address;
  uintptr_t base;
  bool found;
  char path[PATH_MAX];
  char build_id[2 * LONGEST_BUILD_ID + 1];
};

static void read_build_id(struct frame *frame, const ElfW(Phdr) * notes) {
  const uint8_t *at =
      (const uint8_t *)(frame->base + notes->p_vaddr); // NOLINT(performance-no-int-to-ptr)
  size_t alignment = MAX(notes->p_align, 4) - 1;
  for (const uint8_t *end = at + notes->p_memsz; at + sizeof(ElfW(Nhdr)) <= end;) {
    const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
    const uint8_t *bytes = at + ((sizeof *note + note->n_namesz + alignment) & ~alignment);
    at = bytes + ((note->n_descsz + alignment) & ~alignment);
    for (size_t byte = 0; note->n_type == NT_GNU_BUILD_ID && at <= end &&
                          byte < MIN(note->n_descsz, LONGEST_BUILD_ID);
         byte++)
      snprintf(frame->build_id + 2 * byte, 3, "%02x", bytes[byte]);
  }
}

static int find_library(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  struct frame *frame = context;
  const ElfW(Phdr) *end = library->dlpi_phdr + library->dlpi_phnum;
  for (const ElfW(Phdr) *segment = library->dlpi_phdr; segment < end; segment++)
    frame->found |= segment->p_type == PT_LOAD &&
                    frame->address - library->dlpi_addr - segment->p_vaddr < segment->p_memsz;
  if (!frame->found)
    return 0;
  frame->base = library->dlpi_addr;
  if (!realpath(*library->dlpi_name ? library->dlpi_name : "/proc/self/exe", frame->path))
    snprintf(frame->path, sizeof frame->path, "%s", library->dlpi_name);
  for (const ElfW(Phdr) *segment = library->dlpi_phdr; segment < end; segment++)
    if (segment->p_type == PT_NOTE)
      read_build_id(frame, segment);
  return 1;
}

/* Returns the key's id; `*added` says whether it is a new one. */
static uint64_t id_in(struct map *ids, uint64_t key, bool *added) {
  if (!guest_lock(&lock))
    return 0;
  uint64_t id = (uintptr_t)map_get(ids, key);
  *added =
      !id && ids->count < MOST_STACKS &&
      map_put(ids, key, (void *)(uintptr_t)(ids->count + 1)); // NOLINT(performance-no-int-to-ptr)
  id = *added ? ids->count : id;
  guest_unlock(&lock);
  return id;
}

static uint64_t library_id(const struct frame *frame) {
  bool added = false;
  uint64_t hash = map_hash(map_hash(0, frame->path, strlen(frame->path)), frame->build_id,
                           strlen(frame->build_id));
  uint64_t id = id_in(&library_ids, hash, &added);
  struct field fields[LIBRARY_FIELDS] = {[LIBRARY_ID] = number_field(id),
                                         [LIBRARY_PATH] = text_field(frame->path),
                                         [LIBRARY_BUILD_ID] = text_field(frame->build_id)};
  if (added)
    recorder_describe(GTAP_LIBRARY, fields, COUNT_OF(fields));
  return id;
}

/* The collector's own frames are left out. Code that is in no file has library 0. */
static void describe(uint64_t id, void *const *addresses, int count) {
  char text[DEEPEST_STACK * FRAME_TEXT] = "";
  size_t used = 0;
  uintptr_t own_base = 0;
  for (int at = 0; at < count; at++) {
    struct frame frame = {.address = (uintptr_t)addresses[at]};
    dl_iterate_phdr(find_library, &frame);
    own_base = at ? own_base : frame.base;
    if (!frame.found || frame.base != own_base)
      used += (size_t)snprintf(text + used, sizeof text - used, "%s%" PRIu64 "+%" PRIxPTR,
                               used ? " " : "", frame.found ? library_id(&frame) : 0,
                               frame.address - frame.base);
  }
  struct field fields[STACK_FIELDS] = {
      [STACK_ID] = number_field(id), [STACK_FRAMES] = text_field(text)};
  recorder_describe(GTAP_STACK, fields, COUNT_OF(fields));
}

/* The C library unwinds by the tables that exceptions use, so frame pointers do not matter. */
uint64_t stack_capture(void) {
  void *addresses[DEEPEST_STACK];
  struct guest_visit visit = guest_enter();
  int count = backtrace(addresses, DEEPEST_STACK);
  bool added = false;
  uint64_t id = count > 0 ? id_in(&stack_ids,
                                  map_hash(0, addresses, (size_t)count * sizeof *addresses), &added)
                          : 0;
  if (added)
    describe(id, addresses, count);
  guest_leave(visit);
  return id ? id : GTAP_UNKNOWN;
}

/* The first unwinding loads libgcc_s, which is best not done inside a driver's call. */
void stacks_start(void) {
  void *addresses[2];
  stacks_wanted = backtrace(addresses, COUNT_OF(addresses)) > 0;
  if (!stacks_wanted)
    recorder_note(GTAP_NOTE_BAD_SETTING,
                  "stacks: unwinding needs libgcc_s.so.1, which is not installed");
}
