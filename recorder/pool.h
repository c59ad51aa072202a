/* Blocks of memory for one thread at a time, without malloc. A signal handler may interrupt any of
 * these and use the pool, or leave by longjmp, which malloc would not survive. That costs at most
 * the spare blocks. The memory is used again, and never goes back to the system. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>

/* Each class of blocks is twice as large as the one before. */
enum { POOL_SMALLEST = 160, POOL_CLASSES = 11 };

struct spare_block {
  struct spare_block *next;
};

/* A zeroed one is ready. */
struct pool {
  bool is_busy; /* with `spares` */
  struct spare_block *spares[POOL_CLASSES];
  struct spare_block *returned[POOL_CLASSES]; /* by other threads */
  struct slab *slab;
};

ALWAYS_INLINE unsigned pool_class_of(size_t size) {
  unsigned size_class = 0;
  while ((size_t)POOL_SMALLEST << size_class < size)
    size_class++;
  return size_class;
}

void pool_abandon_spares(struct pool *pool);
void *pool_take_new(struct pool *pool, unsigned size_class);

ALWAYS_INLINE void pool_enter(struct pool *pool) {
  if (UNLIKELY(pool->is_busy))
    pool_abandon_spares(pool);
  pool->is_busy = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

ALWAYS_INLINE void pool_leave(struct pool *pool) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  pool->is_busy = false;
}

/* NULL if memory runs out. The block has zeros, or what its last user left. */
ALWAYS_INLINE void *pool_take(struct pool *pool, unsigned size_class) {
  pool_enter(pool);
  struct spare_block *block = pool->spares[size_class];
  if (UNLIKELY(!block) && LOAD_RELAXED(pool->returned[size_class]))
    block = EXCHANGE(pool->returned[size_class], NULL);
  if (block)
    pool->spares[size_class] = block->next;
  pool_leave(pool);
  return block ? block : pool_take_new(pool, size_class);
}

ALWAYS_INLINE void pool_give(struct pool *pool, void *memory, unsigned size_class) {
  struct spare_block *block = memory;
  pool_enter(pool);
  block->next = pool->spares[size_class];
  STORE_RELEASE(pool->spares[size_class], block);
  pool_leave(pool);
}

/* pool_give, for a thread that does not have the pool. */
static inline void pool_send_back(struct pool *pool, void *memory, unsigned size_class) {
  struct spare_block *block = memory;
  PUSH_ATOMICALLY(pool->returned[size_class], block, next);
}
