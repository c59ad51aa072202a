#include "base/os/mappings.h"

#include "base/os/windows/win32.h"

/* A view of a file starts at a multiple of this. */
enum { VIEW_ALIGNMENT = 64 << 10 };

void *os_map_file(int file, uint64_t offset, size_t size) {
  size_t lead = offset % VIEW_ALIGNMENT;
  uint64_t start = offset - lead;
  uint64_t end = offset + size;
  HANDLE mapping = CreateFileMappingW(handle_of(file), NULL, PAGE_READWRITE, (DWORD)(end >> 32),
                                      (DWORD)end, NULL);
  if (!succeeded(mapping != NULL))
    return NULL;
  char *view =
      MapViewOfFile(mapping, FILE_MAP_WRITE, (DWORD)(start >> 32), (DWORD)start, lead + size);
  succeeded(view != NULL);
  CloseHandle(mapping);
  return view ? view + lead : NULL;
}

void *os_map_memory(size_t size) {
  void *memory = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  return succeeded(memory != NULL) ? memory : NULL;
}

void os_unmap(void *memory, size_t size) {
  (void)size;
  MEMORY_BASIC_INFORMATION region;
  if (!VirtualQuery(memory, &region, sizeof region))
    return;
  if (region.Type == MEM_MAPPED)
    UnmapViewOfFile(region.AllocationBase);
  else
    VirtualFree(region.AllocationBase, 0, MEM_RELEASE);
}

void os_prefault(void *memory, size_t size) {
  (void)memory;
  (void)size;
}

void os_wipe_on_fork(void *memory, size_t size) {
  (void)memory;
  (void)size;
}
