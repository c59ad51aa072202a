/* The length of a union of intervals that come in the order of their starts. A zeroed one is empty.
 */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>

struct cover {
  uint64_t ns;
  int64_t until;
  bool begun;
};

static inline void cover_add(struct cover *cover, int64_t start, int64_t end) {
  int64_t from = cover->begun ? MAX(cover->until, start) : start;
  cover->until = MAX(end, from);
  cover->ns += (uint64_t)(cover->until - from);
  cover->begun = true;
}
