#include "recorder/file/ring.h"

#include <stdlib.h>

static struct ring_entry {
  struct full_chunk chunk;
  struct ring_entry *next;
} * oldest, *newest;

/* Without memory, the chunk is kept for good. */
void ring_add(struct full_chunk chunk) {
  struct ring_entry *entry = malloc(sizeof *entry);
  if (!entry)
    return;
  *entry = (struct ring_entry){chunk, NULL};
  *(oldest ? &newest->next : &oldest) = entry;
  newest = entry;
}

const struct full_chunk *ring_oldest(void) {
  return oldest ? &oldest->chunk : NULL;
}

void ring_drop_oldest(void) {
  struct ring_entry *entry = oldest;
  oldest = entry->next;
  free(entry);
}

void ring_forget(void) {
  oldest = NULL;
}
