#include "merge/merged_file.h"

#include "merge/reader.h"

#include <zstd.h>

struct writer {
  FILE *out;
  uint64_t size;
  struct reader *reader;
  ZSTD_CCtx *compressor;
  ARRAY(uint8_t) compressed;
};

static void write_aligned(struct writer *writer, const void *bytes, size_t length) {
  static const char zeros[GTAP_ALIGNMENT];
  size_t padding = -length % GTAP_ALIGNMENT;
  fwrite(bytes, 1, length, writer->out);
  fwrite(zeros, 1, padding, writer->out);
  writer->size += length + padding;
}

/* Damage stays visible: a cut chunk keeps its promised length, and a corrupt one is left out. */
static void write_chunk(struct writer *writer, struct chunk *chunk) {
  struct reader *reader = writer->reader;
  reader_load(reader, chunk);
  if (chunk->damaged && !reader->payload.count)
    return;
  size_t bound = ZSTD_compressBound(reader->payload.count);
  writer->compressed.items =
      array_reserve(writer->compressed.items, &writer->compressed.capacity, bound, 1);
  size_t length = ZSTD_compress2(writer->compressor, writer->compressed.items, bound,
                                 reader->payload.items, reader->payload.count);
  must(ZSTD_isError(length) ? NULL : writer->compressed.items);

  struct gtap_chunk header = chunk->header;
  header.committed = MAX(header.committed, (uint32_t)(header.seal >> 32));
  header.codec = GTAP_CODEC_ZSTD;
  header.size = (uint32_t)(sizeof header + length);
  header.check = gtap_chunk_check(&header, chunk->source->id);
  write_aligned(writer, &header, sizeof header);
  write_aligned(writer, writer->compressed.items, length);
}

static void write_source(struct writer *writer, struct source *source) {
  struct gtap_header header = source->header;
  header.flags |= GTAP_HEADER_FROZEN;
  header.signature.check = gtap_header_check(&header);
  write_aligned(writer, &header, sizeof header);
  FOR_EACH (chunk, source->chunks)
    write_chunk(writer, chunk);
}

void merged_file_write(struct profile *profile, FILE *out) {
  struct writer writer = {
      .out = out, .reader = reader_create(), .compressor = must(ZSTD_createCCtx())};
  ZSTD_CCtx_setParameter(writer.compressor, ZSTD_c_checksumFlag, 1);
  struct gtap_merged_header header = {.signature = {.major = GTAP_MAJOR, .minor = GTAP_MINOR}};
  memcpy(header.signature.magic, GTAP_MERGED_MAGIC, sizeof header.signature.magic);
  write_aligned(&writer, &header, sizeof header);
  FOR_EACH (source, profile->sources)
    write_source(&writer, *source);

  header.size = writer.size;
  header.signature.check = gtap_signature_check(&header.signature, sizeof header);
  if (fseek(out, 0, SEEK_SET) == 0)
    write_aligned(&writer, &header, sizeof header);
  reader_destroy(writer.reader);
  ZSTD_freeCCtx(writer.compressor);
  free(writer.compressed.items);
}
