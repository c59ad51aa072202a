/* What depends on the kind of file system. A descriptor may be a file's or a directory's. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The bytes that this user may still write there. UINT64_MAX if that is unknown. */
uint64_t os_free_space(const char *path);

/* Whether space that was reserved there is sure to take writes through a shared mapping. Elsewhere
 * a full disk or a lost server is a signal that kills the program. */
bool os_is_safe_to_map(int descriptor);

/* Asks btrfs to overwrite an empty file in place, so that a full disk still takes its header. */
void os_avoid_copy_on_write(int descriptor);
