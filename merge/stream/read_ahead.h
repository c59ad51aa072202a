/* Loads a walk's next chunks, and digests them, on the other cores. */
#pragma once

#include "merge/stream/digest.h"

struct loaded_chunk {
  struct reader *reader;
  bool digested;
  struct digest digest;
};

/* `chunks` must outlive it. */
struct read_ahead *read_ahead_start(struct chunk *const *chunks, size_t count, bool digests);
/* Each chunk in turn, as reader_load leaves it. The one before is then no longer valid. */
struct loaded_chunk *read_ahead_next(struct read_ahead *ahead);
void read_ahead_end(struct read_ahead *ahead);
