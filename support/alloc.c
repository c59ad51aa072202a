#include "support/alloc.h"

#include <stdio.h>
#include <string.h>

int out_of_memory_status = EXIT_FAILURE;

void *must(void *pointer) {
  if (!pointer) {
    fputs("gputap: out of memory\n", stderr);
    _Exit(out_of_memory_status);
  }
  return pointer;
}

void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size) {
  if (count <= *capacity && items)
    return items;
  *capacity = MAX(count, 2 * *capacity + 4);
  return must(reallocarray(items, *capacity, item_size));
}

void strings_add(struct strings *strings, const char *text) {
  APPEND(*strings, must(strdup(text)));
}

struct strings strings_from_bytes(const char *bytes, size_t length) {
  struct strings strings = {0};
  for (size_t at = 0; bytes && at < length; at += strlen(bytes + at) + 1)
    strings_add(&strings, bytes + at);
  return strings;
}

static int compare_strings(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct strings *strings) {
  SORT(*strings, compare_strings);
  size_t kept = 0;
  for (size_t at = 0; at < strings->count; at++) {
    if (kept && strcmp(strings->items[at], strings->items[kept - 1]) == 0)
      free(strings->items[at]);
    else
      strings->items[kept++] = strings->items[at];
  }
  strings->count = kept;
}

void strings_free(struct strings *strings) {
  FOR_EACH (text, *strings)
    free(*text);
  free(strings->items);
  *strings = (struct strings){0};
}

static int compare_numbers(const void *left, const void *right) {
  return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

void numbers_sort(struct numbers *numbers) {
  SORT(*numbers, compare_numbers);
}
