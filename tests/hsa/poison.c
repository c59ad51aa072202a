/* Preloaded, it makes a use of freed memory crash, also in a library that no sanitizer has built.
 */
#include "base/macros.h"

#include <malloc.h>
#include <stdint.h>

/* The words differ, or a freed std::vector would read as an empty one. Nothing is used again. */
EXPORTED void free(void *memory) {
  enum { MOST_WORDS = 512, STEP = 4096 };
  uint64_t *words = memory;
  size_t count = MIN(malloc_usable_size(memory) / sizeof *words, MOST_WORDS);
  for (size_t at = 0; at < count; at++)
    words[at] = 0xdead000000000000U + at * STEP;
}
