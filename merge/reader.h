/* Reads one chunk at a time, with one descriptor and buffers that are reused. */
#pragma once

#include "merge/limits.h"

struct reader {
  const char *path;
  int descriptor;
  ARRAY(uint8_t) stored;
  ARRAY(uint8_t) payload; /* followed by DECODE_PADDING bytes */
  struct ZSTD_DCtx_s *decompressor;
  struct chunk *chunk;
  size_t records; /* decoded from it */
  struct decoder decoder;
};

struct reader *reader_create(void);
void reader_destroy(struct reader *reader);

/* Loads and verifies a chunk into `payload`. Of a cut one, what is left is loaded; of a corrupt
 * one, nothing. Either is marked as damaged. Nothing is loaded once the profile has an error. */
void reader_load(struct reader *reader, struct chunk *chunk);

static inline bool reader_next(struct reader *reader, struct record *record) {
  if (decode_record(&reader->decoder, record)) {
    if (UNLIKELY(++reader->records > MOST_RECORDS_IN_CHUNK))
      limits_refuse(reader->chunk->source, MOST_RECORDS_IN_CHUNK, "records in one chunk");
    return reader->records <= MOST_RECORDS_IN_CHUNK;
  }
  reader->chunk->damaged |= reader->decoder.at != reader->decoder.end;
  return false;
}
