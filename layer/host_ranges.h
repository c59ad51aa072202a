/* The program's own memory that lies under buffers and images. Several may lie over the same bytes,
 * and those count once. */
#pragma once

#include <stdint.h>

/* Returns how many of the bytes no object lay over before. */
uint64_t host_range_cover(uintptr_t start, uint64_t size);
/* Returns how many of the bytes no object lies over now. */
uint64_t host_range_uncover(uintptr_t start, uint64_t size);
