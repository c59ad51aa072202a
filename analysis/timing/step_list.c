#include "analysis/timing/step_list.h"

#include "base/os/files.h"
#include "support/text.h"

#include <errno.h>

enum {
  BLOCK_STEPS = 128,
  BLOCK_BYTES = BLOCK_STEPS * sizeof(struct host_step),
  MOST_BLOCKS_IN_MEMORY = 256,
};

static void fail(const struct step_store *store, int error) {
  if (!store->profile->error)
    store->profile->error =
        format_text("cannot keep the steps in %s: %s. Set TMPDIR to another directory",
                    store->directory, strerror(error));
}

static struct step_block store_block(struct step_store *store, const struct host_step *steps) {
  struct step_block block = {.end = steps[BLOCK_STEPS - 1].span.end, .offset = store->size};
  if (store->blocks_in_memory < MOST_BLOCKS_IN_MEMORY) {
    store->blocks_in_memory++;
    block.steps = memcpy(must(malloc(BLOCK_BYTES)), steps, BLOCK_BYTES);
    return block;
  }
  if (!store->is_open) {
    store->descriptor = os_open_scratch(store->directory);
    store->is_open = store->descriptor >= 0;
  }
  if (!store->is_open || !os_write_at(store->descriptor, steps, BLOCK_BYTES, block.offset))
    fail(store, errno);
  store->size += BLOCK_BYTES;
  return block;
}

void step_list_add(struct step_list *list, struct host_step step) {
  if (list->latest.count)
    step.span.start = MAX(step.span.start, list->latest.items[list->latest.count - 1].span.end);
  if (step.span.start >= step.span.end)
    return;
  if (list->latest.count == BLOCK_STEPS) {
    APPEND(list->blocks, store_block(list->store, list->latest.items));
    list->latest.count = 0;
  }
  APPEND(list->latest, step);
}

static const struct host_step *steps_of(struct step_list *list, const struct step_block *block) {
  struct step_block *recent = list->recent;
  if (block->steps)
    return block->steps;
  if (recent->steps && recent->offset == block->offset)
    return recent->steps;
  struct step_block older = recent[1];
  recent[1] = recent[0];
  recent[0] = older;
  if (recent->steps && recent->offset == block->offset)
    return recent->steps;
  if (!recent->steps)
    recent->steps = must(calloc(1, BLOCK_BYTES));
  recent->offset = block->offset;
  int64_t got = os_read_at(list->store->descriptor, recent->steps, BLOCK_BYTES, block->offset);
  if (got != BLOCK_BYTES)
    fail(list->store, got < 0 ? errno : EIO);
  return recent->steps;
}

static struct host_step first_ending_after(const struct host_step *steps, size_t count,
                                           int64_t time) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    size_t middle = (low + high) / 2;
    if (steps[middle].span.end > time)
      high = middle;
    else
      low = middle + 1;
  }
  return low < count ? steps[low] : (struct host_step){0};
}

struct host_step step_list_find(struct step_list *list, int64_t time) {
  size_t low = 0;
  for (size_t high = list->blocks.count; low < high;) {
    size_t middle = (low + high) / 2;
    if (list->blocks.items[middle].end > time)
      high = middle;
    else
      low = middle + 1;
  }
  if (low == list->blocks.count)
    return first_ending_after(list->latest.items, list->latest.count, time);
  return first_ending_after(steps_of(list, &list->blocks.items[low]), BLOCK_STEPS, time);
}

void step_list_clear(struct step_list *list) {
  FOR_EACH (block, list->blocks) {
    list->store->blocks_in_memory -= block->steps != NULL;
    free(block->steps);
  }
  free(list->blocks.items);
  free(list->latest.items);
  for (size_t at = 0; at < COUNT_OF(list->recent); at++)
    free(list->recent[at].steps);
  *list = (struct step_list){.store = list->store};
}

void step_store_close(struct step_store *store) {
  if (store->is_open)
    os_close(store->descriptor);
}
