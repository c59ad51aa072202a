#include "merge/read/reader.h"

#include "base/os/files.h"
#include "merge/read/columns.h"
#include "merge/read/credentials.h"

#include <zstd.h>

struct reader *reader_create(void) {
  struct reader *reader = NEW(struct reader);
  reader->descriptor = -1;
  reader->decompressor = must(ZSTD_createDCtx());
  return reader;
}

void reader_destroy(struct reader *reader) {
  if (reader->descriptor >= 0)
    os_close(reader->descriptor);
  ZSTD_freeDCtx(reader->decompressor);
  free(reader->stored.items);
  free(reader->columns.items);
  free(reader->payload.items);
  free(reader->last_argument);
  free(reader);
}

/* Not mmap: a file that shrinks meanwhile must cost a diagnosis, not a signal. */
static size_t read_body(struct reader *reader, uint8_t *bytes, size_t length) {
  const struct chunk *chunk = reader->chunk;
  if (reader->path != chunk->path) {
    if (reader->descriptor >= 0)
      os_close(reader->descriptor);
    reader->descriptor = os_open_for_reading(chunk->path);
    reader->path = chunk->path;
  }
  int64_t got = os_read_at(reader->descriptor, bytes, MIN(length, chunk->available),
                           chunk->offset + sizeof chunk->header);
  return got > 0 ? (size_t)got : 0;
}

static size_t decompress(struct reader *reader, uint8_t *bytes, size_t room) {
  size_t available = reader->chunk->available;
  reader->stored.items =
      array_reserve(reader->stored.items, &reader->stored.capacity, available, 1);
  size_t stored = read_body(reader, reader->stored.items, available);
  size_t got = ZSTD_decompressDCtx(reader->decompressor, bytes, room, reader->stored.items, stored);
  return ZSTD_isError(got) ? 0 : got;
}

static size_t load_columns(struct reader *reader, size_t length) {
  size_t room = columns_bound(length);
  uint8_t *columns = reader->columns.items =
      array_reserve(reader->columns.items, &reader->columns.capacity, room + DECODE_PADDING, 1);
  size_t stored = decompress(reader, columns, room);
  memset(columns + stored, 0, DECODE_PADDING);
  return columns_join(columns, stored, reader->payload.items, length) ? length : 0;
}

static bool was_overwritten(const struct reader *reader) {
  const struct chunk *chunk = reader->chunk;
  struct gtap_chunk now;
  return chunk->source->header.flags & GTAP_HEADER_OVERWRITES &&
         os_read_at(reader->descriptor, &now, sizeof now, chunk->offset) == sizeof now &&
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

static void make_room(struct reader *reader, struct chunk *chunk, size_t length) {
  reader->chunk = chunk;
  reader->rewritten = false;
  reader->payload.items =
      array_reserve(reader->payload.items, &reader->payload.capacity, length + DECODE_PADDING, 1);
}

void reader_rewind(struct reader *reader) {
  reader->records = 0;
  memset(reader->payload.items + reader->payload.count, 0, DECODE_PADDING);
  decoder_start(&reader->decoder, reader->payload.items, reader->payload.count,
                reader->chunk->header.clock_ticks);
}

static size_t load(struct reader *reader, size_t length) {
  switch (reader->chunk->header.codec) {
  case GTAP_CODEC_NONE:
    return load_plain(reader, length);
  case GTAP_CODEC_ZSTD:
    return decompress(reader, reader->payload.items, length);
  case GTAP_CODEC_COLUMNS:
    return load_columns(reader, length);
  default:
    return 0;
  }
}

void reader_fetch(struct reader *reader, struct chunk *chunk) {
  size_t promised = chunk_promised_length(chunk);
  size_t length = MIN(promised, (size_t)GTAP_LARGEST_CHUNK);
  make_room(reader, chunk, length);
  reader->payload.count = load(reader, length);
  chunk->damaged |= reader->payload.count != promised && !chunk->overwritten;
  reader_rewind(reader);
}

void reader_load(struct reader *reader, struct chunk *chunk) {
  if (chunk->source->profile->error) {
    make_room(reader, chunk, 0);
    reader->payload.count = 0;
  } else {
    reader_fetch(reader, chunk);
    credentials_remove(reader);
  }
  reader_rewind(reader);
}
