#include "report/html/blocks.h"

#include "format/records.h"

enum { FINEST_GRAIN_NS = 100 };

static bool fit_in_grain(const struct blocks *blocks, const struct block *a,
                         const struct block *b) {
  return (uint64_t)MAX(a->end, b->end) - (uint64_t)MIN(a->start, b->start) <= blocks->grain_ns;
}

static void absorb(const struct blocks *blocks, struct block *into, const struct block *other) {
  if (blocks->are_levels)
    into->bytes = other->end >= into->end ? other->bytes : into->bytes;
  else if (__builtin_add_overflow(into->bytes, other->bytes, &into->bytes))
    into->bytes = GTAP_UNKNOWN;
  if (other->peak > into->peak) {
    into->peak = other->peak;
    into->label = other->label;
  }
  into->start = MIN(into->start, other->start);
  into->end = MAX(into->end, other->end);
  into->count += other->count;
  into->total_ns += other->total_ns;
}

void blocks_add(struct blocks *blocks, const struct block *block) {
  size_t count = blocks->count;
  if (count && blocks->grain_ns && fit_in_grain(blocks, &blocks->items[count - 1], block))
    absorb(blocks, &blocks->items[count - 1], block);
  else
    APPEND(*blocks, *block);
}

static int compare_blocks(const void *left, const void *right) {
  const struct block *a = left;
  const struct block *b = right;
  return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

void blocks_sort(struct blocks *blocks) {
  SORT(*blocks, compare_blocks);
}

static void join_neighbours(struct blocks *blocks) {
  struct block *growing = NULL;
  size_t kept = 0;
  FOR_EACH (block, *blocks) {
    if (growing && fit_in_grain(blocks, growing, block)) {
      absorb(blocks, growing, block);
      continue;
    }
    blocks->items[kept] = *block;
    if (fit_in_grain(blocks, block, block))
      growing = &blocks->items[kept];
    kept++;
  }
  blocks->count = kept;
}

void blocks_coarsen(struct blocks *blocks, size_t most) {
  if (blocks->count <= most)
    return;
  blocks_sort(blocks);
  blocks->grain_ns = MAX(blocks->grain_ns, FINEST_GRAIN_NS);
  for (join_neighbours(blocks); blocks->count > most; join_neighbours(blocks))
    blocks->grain_ns += MIN(blocks->grain_ns / 2, UINT64_MAX - blocks->grain_ns);
  /* Else every track would keep the room that it once needed. */
  blocks->capacity = blocks->count + 1;
  blocks->items = must(realloc(blocks->items, blocks->capacity * sizeof *blocks->items));
}
