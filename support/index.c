#include "support/index.h"

#include <string.h>

/* Hashes are odd, so stepping by two on a collision never reaches the forbidden key 0. */
enum { COLLISION_STEP = 2 };

static void *add(struct index *index, uint64_t hash, const void *key, size_t key_size,
                 size_t entry_size) {
  void *entry = memcpy(must(calloc(1, entry_size)), key, key_size);
  must(map_put(&index->by_hash, hash, entry) ? entry : NULL);
  APPEND(index->entries, entry);
  return entry;
}

/* If it finds none, `*hash` is where to add one. */
ALWAYS_INLINE void *find(const struct index *index, const void *key, size_t key_size,
                         uint64_t *hash) {
  *hash = map_hash(0, key, key_size);
  for (void *entry; (entry = map_get(&index->by_hash, *hash)); *hash += COLLISION_STEP)
    if (memcmp(entry, key, key_size) == 0)
      return entry;
  return NULL;
}

void *index_find(const struct index *index, const void *key, size_t key_size) {
  uint64_t hash = 0;
  return find(index, key, key_size, &hash);
}

void *index_entry(struct index *index, const void *key, size_t key_size, size_t entry_size) {
  uint64_t hash = 0;
  void *entry = find(index, key, key_size, &hash);
  return entry ? entry : add(index, hash, key, key_size, entry_size);
}

void index_free(struct index *index) {
  map_free_with_values(&index->by_hash);
  free(index->entries.items);
  *index = (struct index){0};
}

const char *intern_bytes(struct index *strings, const char *bytes, size_t length) {
  length = strnlen(bytes, length);
  uint64_t hash = map_hash(0, bytes, length);
  for (const char *entry; (entry = map_get(&strings->by_hash, hash)); hash += COLLISION_STEP)
    if (strncmp(entry, bytes, length) == 0 && !entry[length])
      return entry;
  return add(strings, hash, bytes, length, length + 1);
}

const char *intern(struct index *strings, const char *text) {
  return intern_bytes(strings, text, strlen(text));
}
