#include "base/os/windows/libc.h"

#include "base/macros.h"

#include <stdint.h>

char *strndup(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  char *copy = calloc(length + 1, 1);
  return copy ? memcpy(copy, text, length) : NULL;
}

char *stpcpy(char *to, const char *from) {
  return (char *)mempcpy(to, from, strlen(from) + 1) - 1;
}

char *strsep(char **rest, const char *separators) {
  char *start = *rest;
  if (!start)
    return NULL;
  char *end = start + strcspn(start, separators);
  *rest = *end ? end + 1 : NULL;
  *end = '\0';
  return start;
}

void *memmem(const void *bytes, size_t length, const void *wanted, size_t wanted_length) {
  for (size_t at = 0; at + wanted_length <= length; at++)
    if (memcmp((const char *)bytes + at, wanted, wanted_length) == 0)
      return (char *)bytes + at;
  return NULL;
}

void *memrchr(const void *bytes, int wanted, size_t length) {
  while (length--)
    if (((const char *)bytes)[length] == (char)wanted)
      return (char *)bytes + length;
  return NULL;
}

void *reallocarray(void *items, size_t count, size_t size) {
  return size && count > SIZE_MAX / size ? NULL : realloc(items, MAX(count * size, 1));
}

struct merge_sort {
  size_t size;
  int (*compare)(const void *, const void *);
  char *room; /* for half of the items */
};

static void sort_part(const struct merge_sort *sort, char *items, size_t count) {
  if (count < 2)
    return;
  char *right = items + count / 2 * sort->size;
  char *end = items + count * sort->size;
  sort_part(sort, items, count / 2);
  sort_part(sort, right, count - count / 2);
  char *left = sort->room;
  char *left_end = mempcpy(left, items, (size_t)(right - items));
  while (left < left_end) {
    char **next = right < end && sort->compare(left, right) > 0 ? &right : &left;
    items = mempcpy(items, *next, sort->size);
    *next += sort->size;
  }
}

#undef qsort
void stable_sort(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *)) {
  struct merge_sort sort = {size, compare, malloc((count / 2 + 1) * size)};
  if (sort.room)
    sort_part(&sort, items, count);
  else
    qsort(items, count, size, compare);
  free(sort.room);
}
