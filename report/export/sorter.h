/* Sorts any number of items in fixed memory. What does not fit goes to one unnamed file, in
 * compressed runs that are merged when the items are read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sort_key {
  int64_t time;
  uint64_t rank;
};

struct sorter *sorter_create(const char *directory);
void sorter_destroy(struct sorter *sorter);

/* Returns room for the item, aligned to 8 bytes and valid until the next call. */
void *sorter_add(struct sorter *sorter, struct sort_key key, size_t size);

/* The items by key, and equal ones in the order added; NULL at the end or after an error. Each is
 * valid until the next call. Nothing may be added from the first call on. */
const void *sorter_next(struct sorter *sorter, struct sort_key *key);

/* The first errno from the file, or 0. */
int sorter_error(const struct sorter *sorter);
