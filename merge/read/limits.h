/* What a reader accepts, so that a small file cannot cost much. docs/limits.md explains each. */
#pragma once

#include "merge/profile.h"

enum {
  MOST_EXPANSION = 100,
  MOST_RECORDS_IN_CHUNK = 300000,
  MOST_TRACKS = 250000,
};

/* Sets the profile's error, after which no more of it is read. `what` is plural. */
void limits_refuse(const struct source *source, uint64_t limit, const char *what);

/* The rest refuse what is past their limit. */

/* `expanded` is what the compressed chunks of the file say that they hold, up to this one. */
void limits_count_chunk(uint64_t *expanded, const struct chunk *chunk, uint64_t file_size);

/* For a record that is about to be kept. `counts` is the source's, by type. */
void limits_count_record(const struct source *source, uint32_t counts[GTAP_FIRST_CALL],
                         uint32_t type);

/* For what is kept, and takes much more room than its record does. */
void limits_count_bytes(const struct source *source, size_t bytes);
