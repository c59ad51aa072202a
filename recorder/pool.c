#include "recorder/pool.h"

#include "base/os/mappings.h"

#include <errno.h>

enum { FIRST_SLAB = 16 << 10, LARGEST_SLAB = 4 << 20 };

struct slab {
  size_t size;
  size_t used;
};

/* What was interrupted may yet go on with the old lists, so they are not touched again. */
void pool_abandon_spares(struct pool *pool) {
  for (size_t at = 0; at < POOL_CLASSES; at++)
    pool->spares[at] = NULL;
}

void *pool_take_new(struct pool *pool, unsigned size_class) {
  size_t size = (size_t)POOL_SMALLEST << size_class;
  struct slab *slab = LOAD_RELAXED(pool->slab);
  size_t at = slab ? FETCH_ADD(slab->used, size) : 0;
  if (slab && at + size <= slab->size)
    return (char *)slab + at;
  size_t usual = slab ? MIN(2 * slab->size, LARGEST_SLAB) : FIRST_SLAB;
  struct slab first = {.size = MAX(usual, sizeof first + size), .used = sizeof first + size};
  KEEPING_ERRNO(slab = os_map_memory(first.size));
  if (!slab)
    return NULL;
  *slab = first;
  STORE_RELEASE(pool->slab, slab);
  return slab + 1;
}
