/* Reads what a call's arguments point to. `readable` says that the runtime followed the pointer
 * itself; otherwise it may be the very mistake that made the call fail. */
#pragma once

#include "base/macros.h"
#include "format/records.h"

#include <stdbool.h>
#include <string.h>

/* The first bytes of a value, as a number. */
ALWAYS_INLINE uint64_t bytes_of(bool readable, const void *value, size_t size) {
  if (UNLIKELY(!readable || !value))
    return GTAP_UNKNOWN;
  uint64_t number = 0;
  uint32_t narrow = 0;
  if (size >= sizeof number) {
    memcpy(&number, value, sizeof number);
  } else if (!UNLIKELY(size != sizeof narrow)) {
    memcpy(&narrow, value, sizeof narrow);
    number = narrow;
  } else {
    while (size--)
      number = number << 8 | ((const uint8_t *)value)[size];
  }
  return number;
}

/* An element of an array of sizes or handles. */
static inline uint64_t item_of(bool readable, const void *array, size_t count, size_t at) {
  return array && at < count ? bytes_of(readable, (const uint64_t *)array + at, sizeof(uint64_t))
                             : GTAP_UNKNOWN;
}

/* An element of a list of keys and values that ends with the key 0. */
static inline uint64_t property_of(bool readable, const void *list, size_t at) {
  for (size_t key = 0; key <= at; key += 2)
    if (!item_of(readable, list, SIZE_MAX, key))
      return GTAP_UNKNOWN;
  return item_of(readable, list, SIZE_MAX, at);
}
