/* A chunk with its uneventful calls summed up: those that succeeded, of functions without traits.
 * They are most of a profile's records, and this much can be done for many chunks at once. */
#pragma once

#include "merge/read/reader.h"
#include "merge/stream/walk.h"

/* A zeroed struct is ready. */
struct digest {
  ARRAY(struct durations) by_function;
  struct numbers words; /* the runs and the other records, in order */
  size_t next;
  uint64_t fields[CODEC_MAX_FIELDS];
};

/* Leaves the reader as it was. False if the chunk is damaged, past a limit or too eventful. */
bool digest_make(struct digest *digest, struct reader *reader);
void digest_free(struct digest *digest);

enum digest_item { DIGEST_END, DIGEST_RUN, DIGEST_RECORD };

/* Fills in one of the two. A record's texts are in the reader. */
enum digest_item digest_next(struct digest *digest, struct call_run *run, struct record *record);
