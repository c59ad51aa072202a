/* Reads one chunk at a time, with one descriptor and buffers that are reused. */
#pragma once

#include "merge/read/limits.h"

struct reader {
  const char *path;
  int descriptor;
  ARRAY(uint8_t) stored;
  ARRAY(uint8_t) columns;
  ARRAY(uint8_t) payload; /* followed by DECODE_PADDING bytes */
  struct ZSTD_DCtx_s *decompressor;
  struct chunk *chunk;
  size_t records;      /* decoded from it */
  bool rewritten;      /* the payload, without its credentials */
  char *last_argument; /* of the previous chunk, if a command line goes on in this one */
  struct decoder decoder;
};

struct reader *reader_create(void);
void reader_destroy(struct reader *reader);

/* Loads and verifies a chunk into `payload`. Of a cut one, what is left is loaded; of a corrupt
 * one, nothing. Either is marked as damaged. Nothing is loaded once the profile has an error. */
void reader_load(struct reader *reader, struct chunk *chunk);

/* The same, without a look at the profile, so that it can run on any thread. The records of
 * an old file may still hold credentials. */
void reader_fetch(struct reader *reader, struct chunk *chunk);

/* Goes back to the chunk's first record. */
void reader_rewind(struct reader *reader);

static inline size_t chunk_promised_length(const struct chunk *chunk) {
  const struct gtap_chunk *header = &chunk->header;
  return header->codec ? header->committed : MAX(header->committed, header->seal >> 32);
}

/* False at the end, at damage, and once `records` is past MOST_RECORDS_IN_CHUNK. */
ALWAYS_INLINE bool reader_decode(struct reader *reader, struct record *record) {
  if (decode_record(&reader->decoder, record))
    return ++reader->records <= MOST_RECORDS_IN_CHUNK;
  reader->chunk->damaged |= reader->decoder.at != reader->decoder.end;
  return false;
}

/* The same, and it refuses the profile in that last case. */
static inline bool reader_next(struct reader *reader, struct record *record) {
  bool decoded = reader_decode(reader, record);
  if (reader->records > MOST_RECORDS_IN_CHUNK)
    limits_refuse(reader->chunk->source, MOST_RECORDS_IN_CHUNK, "records in one chunk");
  return decoded;
}
