/* Reads one chunk at a time, with one descriptor and buffers that are reused. */
#pragma once

#include "merge/profile.h"

struct reader {
  const char *path;
  int descriptor;
  ARRAY(uint8_t) stored;
  ARRAY(uint8_t) payload; /* followed by DECODE_PADDING bytes */
  struct ZSTD_DCtx_s *decompressor;
  struct chunk *chunk;
  struct decoder decoder;
};

struct reader *reader_create(void);
void reader_destroy(struct reader *reader);

/* Loads and verifies a chunk into `payload`. Of a cut one, what is left is loaded; of a corrupt
 * one, nothing. Either is marked as damaged. */
void reader_load(struct reader *reader, struct chunk *chunk);

static inline bool reader_next(struct reader *reader, struct record *record) {
  if (decode_record(&reader->decoder, record))
    return true;
  reader->chunk->damaged |= reader->decoder.at != reader->decoder.end;
  return false;
}
