/* Allocation for the command, which unlike a collector may give up when memory runs out. */
#pragma once

#include "base/macros.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* The exit status with which the process ends if memory runs out. */
extern int out_of_memory_status;

/* Returns `pointer`, or exits if it is NULL. */
__attribute__((returns_nonnull)) void *must(void *pointer);

#define NEW(type) ((type *)must(calloc(1, sizeof(type))))

/* A growing array. A zeroed one is empty. */
#define ARRAY(type)                                                                                \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count;                                                                                  \
    size_t capacity;                                                                               \
  }

void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size);

/* Appends a value, which may be a compound literal. */
#define APPEND(array, ...)                                                                         \
  do {                                                                                             \
    if ((array).count == (array).capacity)                                                         \
      (array).items = array_reserve((array).items, &(array).capacity, (array).count + 1,           \
                                    sizeof(__typeof__(*(array).items)));                           \
    (array).items[(array).count] = __VA_ARGS__;                                                    \
    (array).count++;                                                                               \
  } while (0)

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared */
#define FOR_EACH(item, array)                                                                      \
  for (__typeof__(*(array).items) *item = (array).items;                                           \
       (item) && (item) < (array).items + (array).count; (item)++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define SORT(array, compare)                                                                       \
  ((array).count                                                                                   \
       ? qsort((array).items, (array).count, sizeof(__typeof__(*(array).items)), compare)          \
       : (void)0)

struct numbers {
  uint64_t *items;
  size_t count;
  size_t capacity;
};

void numbers_sort(struct numbers *numbers);

/* An array that owns its strings. */
struct strings {
  char **items;
  size_t count;
  size_t capacity;
};

/* Appends a copy. */
void strings_add(struct strings *strings, const char *text);
/* Copies of the texts in `bytes`, each of which ends at a zero. `bytes` may be NULL. */
struct strings strings_from_bytes(const char *bytes, size_t length);
/* Sorts, and drops repeats. */
void strings_sort(struct strings *strings);
void strings_free(struct strings *strings);
