#include "recorder/stacks.h"

#include "base/map.h"
#include "base/os/stacks.h"
#include "recorder/limits.h"
#include "recorder/lock.h"
#include "recorder/recorder.h"

#include <stdio.h>

bool stacks_wanted;

static struct guest_lock lock;
static struct map stack_ids;   /* innermost frames, by a hash of all the addresses */
static struct map frame_ids;   /* by a hash of the caller and the place */
static struct map library_ids; /* by a hash of the address, name and build id */
static uint64_t last_frame_id;
static uint64_t expiry; /* the earliest of the frames in the maps */
HOLD_ACROSS_FORKS(lock);

static void forget_frames(void) {
  map_free(&stack_ids);
  map_free(&frame_ids);
  expiry = 0;
}

static void start_afresh(void) {
  forget_frames();
  last_frame_id = 0;
  map_free(&library_ids);
}
AFTER_FORK_UNDER(lock, start_afresh);

/* As the file describes it. Code that is in no file has library 0. */
struct return_address {
  uint64_t library;
  uint64_t offset;
};

static uint64_t id_at(const struct map *ids, uint64_t key) {
  return (uintptr_t)map_get(ids, key);
}

static bool remember(struct map *ids, uint64_t key, uint64_t id) {
  return map_put(ids, key, (void *)(uintptr_t)id); // NOLINT(performance-no-int-to-ptr)
}

static void describe_library(uint64_t id, const struct code_location *library) {
  char path[PATH_MAX];
  char build_id[2 * LONGEST_BUILD_ID + 1] = "";
  os_code_path(library, path);
  for (size_t at = 0; at < library->build_id_length; at++)
    snprintf(build_id + 2 * at, 3, "%02x", library->build_id[at]);
  struct field fields[LIBRARY_FIELDS] = {[LIBRARY_ID] = number_field(id),
                                         [LIBRARY_PATH] = text_field(path),
                                         [LIBRARY_BUILD_ID] = text_field(build_id)};
  recorder_describe(GTAP_LIBRARY, fields, COUNT_OF(fields));
}

/* Describes it the first time. 0 if that fails. */
static uint64_t library_id(const struct code_location *library) {
  uint64_t key = map_hash(map_hash(library->base, library->name, strlen(library->name)),
                          library->build_id, library->build_id_length);
  if (!guest_lock(&lock))
    return 0;
  uint64_t id = id_at(&library_ids, key);
  if (!id && remember(&library_ids, key, library_ids.count + 1)) {
    id = library_ids.count;
    describe_library(id, library);
  }
  guest_unlock(&lock);
  return id;
}

/* Fills `places`, innermost first, and returns their number. The collector's own are left out. */
static size_t locate_all(void *const *addresses, size_t count, struct return_address *places) {
  size_t used = 0;
  uintptr_t own_base = 0;
  for (size_t at = 0; at < count; at++) {
    struct code_location library = {.address = (uintptr_t)addresses[at]};
    os_locate_code(&library);
    if (at == 0)
      own_base = library.base;
    if (!library.found || library.base != own_base)
      places[used++] = (struct return_address){.library = library.found ? library_id(&library) : 0,
                                               .offset = library.address - library.base};
  }
  return used;
}

/* With the lock held. Describes it the first time. `caller` is 0 for an outermost frame. Returns 0
 * if there is no room. */
static uint64_t frame_id(uint64_t caller, struct return_address place) {
  const uint64_t words[] = {caller, place.library, place.offset};
  uint64_t key = map_hash(0, words, sizeof words);
  uint64_t id = id_at(&frame_ids, key);
  if (id || frame_ids.count >= MOST_FRAMES || !remember(&frame_ids, key, last_frame_id + 1))
    return id;
  id = ++last_frame_id;
  struct field fields[FRAME_FIELDS] = {[FRAME_ID] = number_field(id),
                                       [FRAME_CALLER] =
                                           number_field(caller ? caller : GTAP_UNKNOWN),
                                       [FRAME_LIBRARY] = number_field(place.library),
                                       [FRAME_OFFSET] = number_field(place.offset)};
  uint64_t own_expiry = 0;
  recorder_describe_renewable(&own_expiry, GTAP_FRAME, fields, COUNT_OF(fields));
  expiry = expiry ? expiry : own_expiry;
  return id;
}

/* Returns the innermost frame's id, or 0. */
static uint64_t add_stack(uint64_t key, void *const *addresses, size_t count) {
  struct return_address places[MOST_STACK_DEPTH];
  /* This takes the dynamic linker's lock, so ours must not be held yet. */
  size_t left = locate_all(addresses, count, places);
  if (!guest_lock(&lock))
    return 0;
  uint64_t id = 0;
  while (left && (id = frame_id(id, places[--left])))
    continue;
  if (id)
    remember(&stack_ids, key, id);
  guest_unlock(&lock);
  return id;
}

static uint64_t stack_id(void *const *addresses, size_t count) {
  uint64_t key = map_hash(0, addresses, count * sizeof *addresses);
  if (!guest_lock(&lock))
    return 0;
  if (description_has_expired(expiry))
    forget_frames();
  uint64_t id = id_at(&stack_ids, key);
  bool has_room = frame_ids.count + count <= MOST_FRAMES && stack_ids.count < MOST_FRAMES;
  guest_unlock(&lock);
  if (id || has_room)
    return id ? id : add_stack(key, addresses, count);
  limit_passed(LIMIT_FRAMES);
  return 0;
}

uint64_t stack_capture(void) {
  void *addresses[MOST_STACK_DEPTH + 1];
  struct guest_visit visit = guest_enter();
  int count = os_unwind(addresses, COUNT_OF(addresses));
  uint64_t id = count > 0 ? stack_id(addresses, MIN((size_t)count, MOST_STACK_DEPTH)) : 0;
  if (id && count > MOST_STACK_DEPTH)
    limit_passed(LIMIT_STACK_DEPTH);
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
