#include "recorder/file/ring.h"

#include <stdlib.h>

struct ring_entry {
  struct full_chunk chunk;
  struct ring_entry *next;
};

/* Without memory, the chunk is kept for good. */
void ring_add(struct ring *ring, struct full_chunk chunk) {
  struct ring_entry *entry = malloc(sizeof *entry);
  if (!entry)
    return;
  *entry = (struct ring_entry){chunk, NULL};
  *(ring->oldest ? &ring->newest->next : &ring->oldest) = entry;
  ring->newest = entry;
}

const struct full_chunk *ring_oldest(const struct ring *ring) {
  return ring->oldest ? &ring->oldest->chunk : NULL;
}

void ring_drop_oldest(struct ring *ring) {
  struct ring_entry *entry = ring->oldest;
  ring->oldest = entry->next;
  free(entry);
}
