#include "layer/host_ranges.h"

#include "base/macros.h"
#include "layer/lock.h"

#include <search.h>
#include <stdlib.h>

/* No two overlap. A piece is split where an object begins or ends. */
struct piece {
  uintptr_t start;
  uintptr_t end;
  int64_t objects;
};

static void *pieces;

static void forget_pieces(void) {
  tdestroy(pieces, free);
  pieces = NULL;
}
AFTER_FORK_UNDER(layer_tables, forget_pieces);

/* Pieces that overlap are equal. */
static int compare_pieces(const void *left, const void *right) {
  const struct piece *a = left;
  const struct piece *b = right;
  return a->end <= b->start ? -1 : b->end <= a->start;
}

static void keep(struct piece piece) {
  struct piece *kept = piece.start < piece.end && piece.objects > 0 ? malloc(sizeof *kept) : NULL;
  if (!kept)
    return;
  *kept = piece;
  if (!tsearch(kept, &pieces, compare_pieces))
    free(kept);
}

/* Adds `change.objects` to each byte of `change`. Returns how many had none before, or have none
 * now. */
static uint64_t apply(struct piece change) {
  if (change.start >= change.end)
    return 0;
  struct piece **found = tfind(&change, &pieces, compare_pieces);
  if (!found) {
    keep(change);
    return change.end - change.start;
  }
  struct piece *taken = *found;
  struct piece old = *taken;
  tdelete(taken, &pieces, compare_pieces);
  free(taken);
  struct piece both = {MAX(old.start, change.start), MIN(old.end, change.end),
                       old.objects + change.objects};
  keep((struct piece){old.start, both.start, old.objects});
  keep(both);
  keep((struct piece){both.end, old.end, old.objects});
  uint64_t bytes = both.objects ? 0 : both.end - both.start;
  bytes += apply((struct piece){change.start, both.start, change.objects});
  return bytes + apply((struct piece){both.end, change.end, change.objects});
}

static uint64_t add_objects(uintptr_t start, uint64_t size, int64_t objects) {
  if (!layer_lock())
    return size;
  uint64_t bytes = apply((struct piece){start, start + size, objects});
  layer_unlock();
  return bytes;
}

uint64_t host_range_cover(uintptr_t start, uint64_t size) {
  return add_objects(start, size, 1);
}

uint64_t host_range_uncover(uintptr_t start, uint64_t size) {
  return add_objects(start, size, -1);
}
