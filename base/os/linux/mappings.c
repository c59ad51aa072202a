#include "base/os/mappings.h"

#include <sys/mman.h>
#include <unistd.h>

/* Old headers lack their names. */
enum { WIPE_ON_FORK = 18, POPULATE_WRITE = 23 };

static size_t page_offset(uint64_t position) {
  return (size_t)(position % (uint64_t)sysconf(_SC_PAGESIZE));
}

void *os_map_file(int file, uint64_t offset, size_t size) {
  size_t lead = page_offset(offset);
  char *mapping =
      mmap(NULL, lead + size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)(offset - lead));
  return mapping == MAP_FAILED ? NULL : mapping + lead;
}

void *os_map_memory(size_t size) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

void os_unmap(void *memory, size_t size) {
  size_t lead = page_offset((uintptr_t)memory);
  munmap((char *)memory - lead, lead + size);
}

void os_prefault(void *memory, size_t size) {
  size_t lead = page_offset((uintptr_t)memory);
  madvise((char *)memory - lead, lead + size, POPULATE_WRITE);
}

void os_wipe_on_fork(void *memory, size_t size) {
  madvise(memory, size, WIPE_ON_FORK);
}
