#include "recorder/code.h"

#include "base/map.h"
#include "recorder/collector.h"
#include "recorder/lock.h"
#include "recorder/recorder.h"

static struct guest_lock lock;
static struct map kept;
HOLD_ACROSS_FORKS(lock);

static void start_afresh(void) {
  map_free(&kept);
}
AFTER_FORK_UNDER(lock, start_afresh);

bool code_is_wanted(void) {
  return collector_settings()->values[OPTION_CODE].number;
}

void code_keep(enum gtap_code_kind kind, const void *bytes, size_t length, const char *kernels) {
  if (!bytes || !length)
    return;
  uint64_t id = map_hash(map_hash(kind, bytes, length), kernels ? kernels : "",
                         kernels ? strlen(kernels) : 0);
  if (!guest_lock(&lock))
    return;
  bool added = !map_get(&kept, id) && map_put(&kept, id, &kept);
  guest_unlock(&lock);
  for (size_t offset = 0; added && offset < length; offset += CODEC_MAX_TEXT) {
    struct field fields[CODE_FIELDS] = {
        [CODE_ID] = number_field(id),
        [CODE_KIND] = number_field(kind),
        [CODE_LENGTH] = number_field(length),
        [CODE_OFFSET] = number_field(offset),
        [CODE_PIECE] = {.text = (const char *)bytes + offset,
                        .number = MIN(length - offset, CODEC_MAX_TEXT)},
        [CODE_KERNELS] = text_field(offset ? NULL : kernels),
    };
    recorder_describe(GTAP_CODE, fields, COUNT_OF(fields));
  }
}
