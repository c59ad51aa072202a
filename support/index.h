/* Finds or adds structs by a key that is their first bytes. A zeroed index is empty. */
#pragma once

#include "base/map.h"
#include "support/alloc.h"

struct index {
  struct map by_hash;
  ARRAY(void *) entries; /* in the order added, until the owner sorts them */
};

/* A new entry is `entry_size` zeroed bytes with the key in front. Keys must have no padding. */
void *index_entry(struct index *index, const void *key, size_t key_size, size_t entry_size);
/* NULL if there is none. */
void *index_find(const struct index *index, const void *key, size_t key_size);
void index_free(struct index *index);

/* One copy of each string, so that equal strings are equal pointers. */
const char *intern_bytes(struct index *strings, const char *bytes, size_t length);
const char *intern(struct index *strings, const char *text);
