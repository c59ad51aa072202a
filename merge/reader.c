#include "merge/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

/* For a chunk, since one small record can take a large table. */
enum { LEAST_BYTES_COUNTED = 16 << 10 };

struct reader *reader_create(void) {
  struct reader *reader = NEW(struct reader);
  reader->descriptor = -1;
  reader->decompressor = must(ZSTD_createDCtx());
  return reader;
}

void reader_destroy(struct reader *reader) {
  if (reader->descriptor >= 0)
    close(reader->descriptor);
  ZSTD_freeDCtx(reader->decompressor);
  free(reader->stored.items);
  free(reader->payload.items);
  free(reader);
}

/* Not mmap: a file that shrinks meanwhile must cost a diagnosis, not a signal. */
static size_t read_body(struct reader *reader, uint8_t *bytes, size_t length) {
  const struct chunk *chunk = reader->chunk;
  if (reader->path != chunk->path) {
    if (reader->descriptor >= 0)
      close(reader->descriptor);
    reader->descriptor = open(chunk->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    reader->path = chunk->path;
  }
  off_t offset = (off_t)(chunk->offset + sizeof chunk->header);
  ssize_t got =
      TEMP_FAILURE_RETRY(pread(reader->descriptor, bytes, MIN(length, chunk->available), offset));
  return got > 0 ? (size_t)got : 0;
}

static size_t load_compressed(struct reader *reader, size_t length) {
  size_t available = reader->chunk->available;
  reader->stored.items =
      array_reserve(reader->stored.items, &reader->stored.capacity, available, 1);
  size_t stored = read_body(reader, reader->stored.items, available);
  size_t got = ZSTD_decompressDCtx(reader->decompressor, reader->payload.items, length,
                                   reader->stored.items, stored);
  return ZSTD_isError(got) ? 0 : got;
}

static bool was_overwritten(const struct reader *reader) {
  const struct chunk *chunk = reader->chunk;
  struct gtap_chunk now;
  return chunk->source->header.flags & GTAP_HEADER_OVERWRITES &&
         pread(reader->descriptor, &now, sizeof now, (off_t)chunk->offset) == sizeof now &&
         memcmp(&now, &chunk->header, offsetof(struct gtap_chunk, committed)) != 0;
}

static size_t load_plain(struct reader *reader, size_t length) {
  uint64_t seal = reader->chunk->header.seal;
  size_t sealed = seal >> 32;
  size_t got = read_body(reader, reader->payload.items, length);
  if (was_overwritten(reader)) {
    reader->chunk->overwritten = true;
    return 0;
  }
  if (got >= sealed && crc32c(0, reader->payload.items, sealed) != (uint32_t)seal) {
    reader->chunk->damaged = true;
    return 0;
  }
  return got;
}

void reader_load(struct reader *reader, struct chunk *chunk) {
  const struct gtap_chunk *header = &chunk->header;
  size_t promised = header->codec ? header->committed : MAX(header->committed, header->seal >> 32);
  limits_check_memory(chunk->source, MAX(promised, LEAST_BYTES_COUNTED));
  bool refused = chunk->source->profile->error;
  size_t length = refused ? 0 : MIN(promised, (size_t)GTAP_LARGEST_CHUNK);
  reader->chunk = chunk;
  reader->records = 0;
  reader->payload.items =
      array_reserve(reader->payload.items, &reader->payload.capacity, length + DECODE_PADDING, 1);
  if (header->codec == GTAP_CODEC_NONE)
    length = load_plain(reader, length);
  else
    length = header->codec == GTAP_CODEC_ZSTD ? load_compressed(reader, length) : 0;
  chunk->damaged |= length != promised && !chunk->overwritten && !refused;
  reader->payload.count = length;
  memset(reader->payload.items + length, 0, DECODE_PADDING);
  decoder_start(&reader->decoder, reader->payload.items, length, header->clock_ticks);
}
