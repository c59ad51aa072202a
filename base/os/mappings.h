/* Memory that comes straight from the system. Offsets and sizes need no alignment. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* What is stored there reaches the file however the process ends. The file may be closed. Touching
 * a part that has no disk space reserved can kill the process. */
void *os_map_file(int file, uint64_t offset, size_t size);
/* Zeroed, and without the C library's allocator or its locks. */
void *os_map_memory(size_t size);
void os_unmap(void *memory, size_t size);

/* These are requests, which an old system ignores. The first faults pages in at once, which is
 * cheaper than one by one. With the second, a forked child finds zeros there. */
void os_prefault(void *memory, size_t size);
void os_wipe_on_fork(void *memory, size_t size);
