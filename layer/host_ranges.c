#include "layer/host_ranges.h"

#include "base/macros.h"
#include "layer/lock.h"

#include <stdlib.h>

/* A segment tree over all addresses. An object is counted in the largest blocks that it fills, so
 * a change visits a few blocks of each size, however many objects overlap. */
struct address_block {
  struct address_block *halves[2];
  uint64_t objects; /* that fill it, and not the block above it */
  uint64_t covered; /* by those, and by the objects of the blocks below it */
};

#define ALL_ADDRESSES (UINT64_C(1) << 63)

struct cover_change {
  uint64_t start;
  uint64_t end;
  bool adds;
};

static struct address_block *all_blocks;

static uint64_t covered_in(const struct address_block *block) {
  return block ? block->covered : 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): 64 levels at most */
static void free_blocks(struct address_block *block) {
  for (size_t at = 0; block && at < COUNT_OF(block->halves); at++)
    free_blocks(block->halves[at]);
  free(block);
}

static void forget_blocks(void) {
  free_blocks(all_blocks);
  all_blocks = NULL;
}
AFTER_FORK_UNDER(layer_tables, forget_blocks);

/* NOLINTNEXTLINE(misc-no-recursion): 64 levels at most */
static void apply(struct address_block **link, uint64_t start, uint64_t size,
                  const struct cover_change *change) {
  if (change->end <= start || start + size <= change->start)
    return;
  if (!*link && change->adds)
    *link = calloc(1, sizeof **link);
  struct address_block *block = *link;
  if (!block)
    return;

  if (change->start > start || start + size > change->end) {
    apply(&block->halves[0], start, size / 2, change);
    apply(&block->halves[1], start + size / 2, size / 2, change);
  } else if (change->adds) {
    block->objects++;
  } else if (block->objects) {
    block->objects--;
  }

  uint64_t below = covered_in(block->halves[0]) + covered_in(block->halves[1]);
  block->covered = block->objects ? size : below;
  if (!block->covered) {
    free(block);
    *link = NULL;
  }
}

/* Returns by how much the covered bytes grew or shrank. */
static uint64_t change_cover(uintptr_t address, uint64_t size, bool adds) {
  uint64_t start = address % ALL_ADDRESSES;
  if (!size || !layer_lock())
    return size;
  uint64_t before = covered_in(all_blocks);
  apply(&all_blocks, 0, ALL_ADDRESSES, &(struct cover_change){start, start + size, adds});
  uint64_t after = covered_in(all_blocks);
  layer_unlock();
  return adds ? after - before : before - after;
}

uint64_t host_range_cover(uintptr_t start, uint64_t size) {
  return change_cover(start, size, true);
}

uint64_t host_range_uncover(uintptr_t start, uint64_t size) {
  return change_cover(start, size, false);
}
