/* What a reader accepts, so that a small file cannot cost much. Whatever a collector writes is
 * within these bounds, and a merge pads what would not be. docs/limits.md explains each. */
#pragma once

#include "merge/profile.h"

enum {
  MOST_EXPANSION = 100, /* a byte of a file may become so many of records, and so many of memory */
  MOST_RECORDS_IN_CHUNK = 300000,
};

/* The fewest bytes that a compressed chunk of these records must take in a file. */
size_t limits_least_size(const struct gtap_chunk *header, const uint8_t *records, size_t length);

/* The memory that a profile's descriptions may take, and that its demangled names may. */
uint64_t limits_memory_allowed(const struct profile *profile);

/* Sets the profile's error, after which no more of it is read. `what` is plural. */
void limits_refuse(const struct source *source, uint64_t limit, const char *what);

/* The rest refuse what is past their limit. */

/* `expanded` is what the compressed chunks of the file say that they hold, up to this one. */
void limits_count_chunk(uint64_t *expanded, const struct chunk *chunk, uint64_t file_size);

/* For a record of a metadata or reduced chunk. */
void limits_count_record(const struct source *source, const struct record *record);

/* For what sources share, and so pay for once: a table of functions, and frames of format 1.0. */
void limits_count_bytes(const struct source *source, size_t bytes);
