#include "recorder/code.h"

#include "base/map.h"
#include "recorder/collector.h"
#include "recorder/limits.h"
#include "recorder/lock.h"
#include "recorder/recorder.h"

static struct guest_lock lock;
static struct map kept;
static uint64_t kept_bytes;
HOLD_ACROSS_FORKS(lock);

static void start_afresh(void) {
  map_free(&kept);
  kept_bytes = 0;
}
AFTER_FORK_UNDER(lock, start_afresh);

bool code_is_wanted(void) {
  return collector_settings()->values[OPTION_CODE].number;
}

/* With the lock held. In a capped file, code must leave room for the events. */
static bool take_room(size_t length) {
  if (storage_cap() && kept_bytes + length > storage_cap() / 100 * MOST_CODE_PERCENT) {
    limit_passed(LIMIT_CODE_PERCENT);
    return false;
  }
  kept_bytes += length;
  return true;
}

void code_keep(enum gtap_code_kind kind, const void *bytes, size_t length, const char *kernels) {
  if (!bytes || !length)
    return;
  uint64_t id = map_hash(map_hash(kind, bytes, length), kernels ? kernels : "",
                         kernels ? strlen(kernels) : 0);
  if (!guest_lock(&lock))
    return;
  bool added = !map_get(&kept, id) && map_put(&kept, id, &kept) && take_room(length);
  guest_unlock(&lock);
  /* A full flight recorder has no chunk for a large piece. */
  size_t piece = result_header && storage_overwrites() ? STORAGE_BLOCK / 4 : CODEC_MAX_TEXT;
  for (size_t offset = 0; added && offset < length; offset += piece) {
    struct field fields[CODE_FIELDS] = {
        [CODE_ID] = number_field(id),
        [CODE_KIND] = number_field(kind),
        [CODE_LENGTH] = number_field(length),
        [CODE_OFFSET] = number_field(offset),
        [CODE_PIECE] = {.text = (const char *)bytes + offset,
                        .number = MIN(length - offset, piece)},
        [CODE_KERNELS] = text_field(offset ? NULL : kernels),
    };
    recorder_describe(GTAP_CODE, fields, COUNT_OF(fields));
  }
}
