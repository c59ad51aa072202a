#include "recorder/stacks.h"

#include "base/map.h"
#include "base/os/stacks.h"
#include "recorder/lock.h"
#include "recorder/recorder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEEPEST_STACK = 64, MOST_STACKS = 1 << 16, FRAME_TEXT = 40 };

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

static uint64_t library_id(const struct code_location *frame) {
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
    struct code_location frame = {.address = (uintptr_t)addresses[at]};
    os_locate_code(&frame);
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

uint64_t stack_capture(void) {
  void *addresses[DEEPEST_STACK];
  struct guest_visit visit = guest_enter();
  int count = os_unwind(addresses, DEEPEST_STACK);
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
  stacks_wanted = os_unwind(addresses, COUNT_OF(addresses)) > 0;
  if (!stacks_wanted)
    recorder_note(GTAP_NOTE_BAD_SETTING,
                  "stacks: unwinding needs libgcc_s.so.1, which is not installed");
}
