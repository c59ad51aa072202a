#include "hsa_tools/handles.h"

#include <stdlib.h>

bool handles_put(struct handles *table, uint64_t handle, void *value) {
  struct handle_entry **bucket = handles_bucket(table, handle);
  for (struct handle_entry *entry = LOAD_ACQUIRE(*bucket); entry; entry = entry->next) {
    if (!LOAD_RELAXED(entry->value) && COMPARE_EXCHANGE(entry->value, &(void *){NULL}, value)) {
      STORE_RELEASE(entry->handle, handle);
      return true;
    }
  }
  struct handle_entry *entry = malloc(sizeof *entry);
  if (!entry)
    return false;
  *entry = (struct handle_entry){.handle = handle, .value = value};
  PUSH_ATOMICALLY(*bucket, entry, next);
  return true;
}

static void make_spare(struct handle_entry *entry) {
  STORE_RELAXED(entry->handle, 0);
  STORE_RELEASE(entry->value, NULL);
}

void handles_remove(struct handles *table, uint64_t handle) {
  struct handle_entry *entry = handles_entry(table, handle);
  if (entry)
    make_spare(entry);
}

void handles_clear(struct handles *table) {
  for (size_t at = 0; at < COUNT_OF(table->buckets); at++)
    for (struct handle_entry *entry = table->buckets[at]; entry; entry = entry->next)
      make_spare(entry);
}
