#include "base/map.h"

#include <stdlib.h>
#include <string.h>

#define GOLDEN_RATIO 0x9e3779b97f4a7c15U

enum { FIRST_CAPACITY = 16 };

static size_t home_of(const struct map *map, uint64_t key) {
  return (size_t)((key * GOLDEN_RATIO) >> (64 - __builtin_ctzll(map->capacity)));
}

/* The entry that holds `key`, or the empty one where it would go. */
static struct map_entry *locate(const struct map *map, uint64_t key) {
  size_t at = home_of(map, key);
  while (map->entries[at].key && map->entries[at].key != key)
    at = (at + 1) & (map->capacity - 1);
  return &map->entries[at];
}

static bool grow(struct map *map) {
  struct map larger = {.capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY,
                       .count = map->count};
  larger.entries = calloc(larger.capacity, sizeof *larger.entries);
  if (!larger.entries)
    return false;
  MAP_FOR_EACH (entry, map)
    *locate(&larger, entry->key) = *entry;
  free(map->entries);
  *map = larger;
  return true;
}

void *map_get(const struct map *map, uint64_t key) {
  return map->count ? locate(map, key)->value : NULL;
}

bool map_put(struct map *map, uint64_t key, void *value) {
  if (!key || (2 * map->count >= map->capacity && !grow(map)))
    return false;
  struct map_entry *entry = locate(map, key);
  map->count += !entry->key;
  *entry = (struct map_entry){key, value};
  return true;
}

void *map_get_or_add(struct map *map, uint64_t key, size_t size) {
  void *value = map_get(map, key);
  if (value)
    return value;
  value = calloc(1, size);
  if (value && map_put(map, key, value))
    return value;
  free(value);
  return NULL;
}

void *map_take(struct map *map, uint64_t key) {
  struct map_entry *entry = map->count ? locate(map, key) : NULL;
  if (!entry || !entry->key)
    return NULL;
  void *value = entry->value;

  /* Later entries move back into the hole, so that look-ups need no tombstones. */
  size_t mask = map->capacity - 1;
  size_t hole = (size_t)(entry - map->entries);
  for (size_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
    size_t displacement = (at - home_of(map, map->entries[at].key)) & mask;
    if (displacement >= ((at - hole) & mask)) {
      map->entries[hole] = map->entries[at];
      hole = at;
    }
  }
  map->entries[hole] = (struct map_entry){0};
  map->count--;
  return value;
}

void map_free(struct map *map) {
  free(map->entries);
  *map = (struct map){0};
}

void map_free_with_values(struct map *map) {
  MAP_FOR_EACH (entry, map)
    free(entry->value);
  map_free(map);
}

struct map_entry *map_next(const struct map *map, struct map_entry *previous) {
  for (size_t at = previous ? (size_t)(previous - map->entries) + 1 : 0; at < map->capacity; at++)
    if (map->entries[at].key)
      return &map->entries[at];
  return NULL;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * GOLDEN_RATIO;
  return hash ^ (hash >> 29);
}

uint64_t map_hash(uint64_t hash, const void *bytes, size_t length) {
  const unsigned char *at = bytes;
  uint64_t word = 0;
  hash = mix(hash, length);
  for (; length >= sizeof word; length -= sizeof word, at += sizeof word) {
    memcpy(&word, at, sizeof word);
    hash = mix(hash, word);
  }
  for (word = 0; length; length--)
    word = word << 8 | *at++;
  return mix(hash, word) | 1;
}
