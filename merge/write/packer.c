#include "merge/write/packer.h"

#include "merge/read/columns.h"
#include "merge/read/limits.h"

#include <zstd.h>

/* Below these sizes, columns, and a block of a column's own, cost more than they save. */
enum { LEAST_FOR_COLUMNS = 2048, LEAST_FOR_A_BLOCK = 256 };

struct packer packer_create(FILE *out) {
  struct packer packer = {
      .out = out, .compressor = must(ZSTD_createCCtx()), .columns = NEW(struct columns)};
  ZSTD_CCtx_setParameter(packer.compressor, ZSTD_c_checksumFlag, 1);
  return packer;
}

void packer_write(struct packer *packer, const void *bytes, size_t length) {
  static const char zeros[GTAP_ALIGNMENT];
  size_t padding = -length % GTAP_ALIGNMENT;
  fwrite(bytes, 1, length, packer->out);
  fwrite(zeros, 1, padding, packer->out);
  packer->size += length + padding;
}

void packer_write_header(struct packer *packer, struct gtap_header header) {
  memcpy(packer->source_id, header.id, sizeof header.id);
  header.flags |= GTAP_HEADER_FROZEN;
  header.signature.check = gtap_header_check(&header);
  packer_write(packer, &header, sizeof header);
}

void packer_replace_header(struct packer *packer, uint64_t place, struct gtap_header header) {
  fseeko(packer->out, (off_t)place, SEEK_SET);
  packer_write_header(&(struct packer){.out = packer->out}, header);
  fseeko(packer->out, 0, SEEK_END);
}

/* Records that are much alike pack tighter than readers allow. Returns the new size. */
static size_t pad(uint8_t *frames, size_t size, size_t least) {
  uint32_t skippable[] = {ZSTD_MAGIC_SKIPPABLE_START, (uint32_t)(least - size)};
  memset(mempcpy(frames + size, skippable, sizeof skippable), 0, least - size);
  return least + sizeof skippable;
}

static void compress(struct packer *packer, ZSTD_outBuffer *out, const uint8_t *bytes,
                     size_t length, ZSTD_EndDirective ending) {
  ZSTD_inBuffer in = {bytes, length, 0};
  for (size_t left = 1; in.pos < in.size || (left && ending != ZSTD_e_continue);) {
    left = ZSTD_compressStream2(packer->compressor, out, &in, ending);
    must(ZSTD_isError(left) || out->pos == out->size ? NULL : out);
  }
}

/* Each block gets its own statistics. Times are noise, in which short matches only do harm. */
static void compress_columns(struct packer *packer, ZSTD_outBuffer *out) {
  const struct columns *columns = packer->columns;
  compress(packer, out, columns->lengths.items, columns->lengths.count, ZSTD_e_continue);
  for (size_t at = 0; at < COLUMN_COUNT; at++) {
    size_t length = columns->each[at].count;
    bool alone = length >= LEAST_FOR_A_BLOCK;
    if (alone)
      compress(packer, out, NULL, 0, ZSTD_e_flush);
    compress(packer, out, columns->each[at].items, length, alone ? ZSTD_e_flush : ZSTD_e_continue);
  }
  compress(packer, out, NULL, 0, ZSTD_e_end);
}

void packer_write_chunk(struct packer *packer, struct gtap_chunk header, const uint8_t *records,
                        size_t length) {
  bool in_columns = header.kind == GTAP_CHUNK_EVENTS && length >= LEAST_FOR_COLUMNS &&
                    length == header.committed && columns_split(packer->columns, records, length);
  size_t least = limits_least_size(&header, records, length);
  size_t bound = 2 * columns_bound(length) + least;
  packer->compressed.items =
      array_reserve(packer->compressed.items, &packer->compressed.capacity, bound, 1);
  ZSTD_outBuffer out = {packer->compressed.items, bound, 0};
  ZSTD_CCtx_setParameter(packer->compressor, ZSTD_c_compressionLevel, in_columns ? 1 : 0);
  ZSTD_CCtx_setParameter(packer->compressor, ZSTD_c_minMatch, in_columns ? 7 : 0);
  if (in_columns)
    compress_columns(packer, &out);
  else
    compress(packer, &out, records, length, ZSTD_e_end);
  size_t packed = out.pos;
  if (packed < least)
    packed = pad(packer->compressed.items, packed, least);
  header.codec = in_columns ? GTAP_CODEC_COLUMNS : GTAP_CODEC_ZSTD;
  header.size = (uint32_t)(sizeof header + packed);
  header.check = gtap_chunk_check(&header, packer->source_id);
  packer_write(packer, &header, sizeof header);
  packer_write(packer, packer->compressed.items, packed);
}

void packer_free(struct packer *packer) {
  ZSTD_freeCCtx(packer->compressor);
  free(packer->compressed.items);
  columns_free(packer->columns);
  free(packer->columns);
}
