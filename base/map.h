/* A hash table from non-zero integers to non-null pointers. A zeroed struct is an empty table. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_entry {
  uint64_t key;
  void *value;
};

struct map {
  struct map_entry *entries;
  size_t capacity;
  size_t count;
};

void *map_get(const struct map *map, uint64_t key);
/* Adds or replaces. Fails for key 0 and when memory runs out. */
bool map_put(struct map *map, uint64_t key, void *value);
/* A key that is not there yet gets `size` zeros from calloc. NULL where map_put would fail. */
void *map_get_or_add(struct map *map, uint64_t key, size_t size);
/* Returns the value that was removed, or NULL. */
void *map_take(struct map *map, uint64_t key);
void map_free(struct map *map);
/* Also calls free() on every value. */
void map_free_with_values(struct map *map);

/* Continues `hash` over some bytes. Never 0, so the result is a valid key. */
uint64_t map_hash(uint64_t hash, const void *bytes, size_t length);

#define MAP_FOR_EACH(entry, map)                                                                   \
  for (struct map_entry * (entry) = map_next(map, NULL); entry; (entry) = map_next(map, entry))
struct map_entry *map_next(const struct map *map, struct map_entry *previous);
