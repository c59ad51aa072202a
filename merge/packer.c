#include "merge/packer.h"

#include "merge/limits.h"

#include <zstd.h>

struct packer packer_create(FILE *out) {
  struct packer packer = {.out = out, .compressor = must(ZSTD_createCCtx())};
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
  header.flags |= GTAP_HEADER_FROZEN;
  header.signature.check = gtap_header_check(&header);
  packer_write(packer, &header, sizeof header);
}

/* A loop under a coarse clock packs tighter than readers allow. Returns the new size. */
static size_t pad(uint8_t *frames, size_t size, size_t least) {
  uint32_t skippable[] = {ZSTD_MAGIC_SKIPPABLE_START, (uint32_t)(least - size)};
  memset(mempcpy(frames + size, skippable, sizeof skippable), 0, least - size);
  return least + sizeof skippable;
}

void packer_write_chunk(struct packer *packer, const struct source *source,
                        struct gtap_chunk header, const uint8_t *records, size_t length) {
  size_t bound = ZSTD_compressBound(length);
  packer->compressed.items =
      array_reserve(packer->compressed.items, &packer->compressed.capacity, bound, 1);
  size_t packed =
      ZSTD_compress2(packer->compressor, packer->compressed.items, bound, records, length);
  must(ZSTD_isError(packed) ? NULL : packer->compressed.items);
  if (packed < length / MOST_EXPANSION)
    packed = pad(packer->compressed.items, packed, length / MOST_EXPANSION);
  header.codec = GTAP_CODEC_ZSTD;
  header.size = (uint32_t)(sizeof header + packed);
  header.check = gtap_chunk_check(&header, source->id);
  packer_write(packer, &header, sizeof header);
  packer_write(packer, packer->compressed.items, packed);
}

void packer_free(struct packer *packer) {
  ZSTD_freeCCtx(packer->compressor);
  free(packer->compressed.items);
}
