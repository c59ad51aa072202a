/* What depends on the kind of file system. Both functions take an open file or directory. */
#pragma once

#include <stdbool.h>

/* Whether space that was reserved there is sure to take writes through a shared mapping. Elsewhere
 * a full disk or a lost server is a signal that kills the program. */
bool file_system_is_safe_to_map(int descriptor);

/* Asks btrfs to overwrite an empty file in place, so that a full disk still takes its header. */
void file_system_avoid_copy_on_write(int descriptor);
