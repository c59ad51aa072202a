/* The page table, which all GPUs share. */
#include "tests/hsa/driver/driver.h"

#include <pthread.h>

struct mapping {
  struct mapping *next;
  uint64_t address;
  uint64_t size;
  char *bytes;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct mapping *mappings;

void map_addresses(uint64_t address, uint64_t size, char *bytes) {
  struct mapping *mapping = malloc(sizeof *mapping);
  pthread_mutex_lock(&lock);
  *mapping = (struct mapping){mappings, address, size, bytes};
  mappings = mapping;
  pthread_mutex_unlock(&lock);
}

bool unmap_addresses(uint64_t address) {
  pthread_mutex_lock(&lock);
  struct mapping **link = &mappings;
  while (*link && (*link)->address != address)
    link = &(*link)->next;
  struct mapping *mapping = *link;
  bool found = mapping;
  if (found)
    *link = mapping->next;
  pthread_mutex_unlock(&lock);
  free(mapping);
  return found;
}

/* Cuts `*size` down to what lies in one piece. */
static char *translate(uint64_t address, uint64_t *size) {
  char *bytes = at_address(address);
  pthread_mutex_lock(&lock);
  const struct mapping *mapping = mappings;
  while (mapping && address - mapping->address >= mapping->size)
    mapping = mapping->next;
  if (mapping) {
    bytes = mapping->bytes + (address - mapping->address);
    *size = MIN(*size, mapping->address + mapping->size - address);
  }
  pthread_mutex_unlock(&lock);
  return bytes;
}

void *as_gpu_sees(uint64_t address) {
  return translate(address, &(uint64_t){1});
}

void copy_on_gpu(uint64_t to, uint64_t from, uint64_t size) {
  for (uint64_t done = 0, piece = 0; done < size; done += piece) {
    piece = size - done;
    char *target = translate(to + done, &piece);
    const char *source = translate(from + done, &piece);
    memmove(target, source, piece);
  }
}
