/* A table from the runtime's handles to the collector's objects. It takes no lock, since every
 * signal and queue operation of the program looks into it. A zeroed one is empty. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HANDLE_BUCKET_BITS = 12 };

/* Entries are used again and never freed, so a reader needs no protection. */
struct handle_entry {
  uint64_t handle; /* 0 while it is spare */
  void *value;
  struct handle_entry *next;
};

struct handles {
  struct handle_entry *buckets[1 << HANDLE_BUCKET_BITS];
};

static inline struct handle_entry **handles_bucket(struct handles *table, uint64_t handle) {
  return &table->buckets[handle * 0x9e3779b97f4a7c15U >> (64 - HANDLE_BUCKET_BITS)];
}

/* The acquiring loads pair with the stores in handles_put. */
static inline struct handle_entry *handles_entry(struct handles *table, uint64_t handle) {
  struct handle_entry *entry = handle ? LOAD_ACQUIRE(*handles_bucket(table, handle)) : NULL;
  while (entry && LOAD_ACQUIRE(entry->handle) != handle)
    entry = entry->next;
  return entry;
}

static inline void *handles_get(struct handles *table, uint64_t handle) {
  const struct handle_entry *entry = handles_entry(table, handle);
  return entry ? LOAD_RELAXED(entry->value) : NULL;
}

/* For a handle that is not in the table. Fails if memory runs out. */
bool handles_put(struct handles *table, uint64_t handle, void *value);
void handles_remove(struct handles *table, uint64_t handle);
void handles_clear(struct handles *table);
