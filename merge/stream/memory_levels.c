#include "merge/stream/memory_levels.h"

struct memory_pool {
  struct memory_pool_key {
    const struct source *source;
    uint64_t pool;
  } key;
  struct map sizes; /* of live allocations, by handle */
  uint64_t level;   /* signed, and without what was not recorded */
  bool has_unrecorded;
};

/* While every change has a record, handles show what the runtime left out: the free before an
 * address is used again, or the allocation before a free. */
static uint64_t change_by(struct memory_pool *pool, const struct event *event) {
  uint64_t bytes = event->allocation.bytes;
  uint64_t *size = map_take(&pool->sizes, event->allocation.handle);
  uint64_t live = size ? *size : 0;
  free(size);
  if (pool->has_unrecorded)
    return event->allocation.freed ? -bytes : bytes;
  if (event->allocation.freed)
    return -live;
  size = NEW(uint64_t);
  *size = bytes;
  if (!map_put(&pool->sizes, event->allocation.handle, size))
    free(size);
  return bytes - live;
}

const struct event *memory_levels_correct(struct memory_levels *levels, const struct event *event) {
  const struct gtap_header *header = &event->source->header;
  if (header->overwritten_records || header->dropped_records ||
      event->allocation.bytes == GTAP_UNKNOWN)
    return event;
  struct memory_pool_key key = {event->source, allocation_pool(event)};
  struct memory_pool *pool = index_entry(&levels->pools, &key, sizeof key, sizeof *pool);
  pool->has_unrecorded |= event->allocation.unrecorded != 0;
  uint64_t change = change_by(pool, event);
  pool->level += change;
  int64_t in_use = (int64_t)(pool->level + (uint64_t)event->allocation.unrecorded);
  levels->corrected = *event;
  levels->corrected.allocation.in_use = (uint64_t)MAX(in_use, 0);
  if (event->allocation.freed)
    levels->corrected.allocation.bytes = -change;
  return &levels->corrected;
}

void memory_levels_free(struct memory_levels *levels) {
  FOR_EACH (pool, levels->pools.entries)
    map_free_with_values(&((struct memory_pool *)*pool)->sizes);
  index_free(&levels->pools);
}
