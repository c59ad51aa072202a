/* Writes a merged file's bytes: aligned headers, and chunks that it compresses. */
#pragma once

#include "merge/profile.h"

#include <stdio.h>

struct packer {
  FILE *out;
  uint64_t size;
  uint8_t source_id[16]; /* of the latest header, whose chunks follow */
  struct ZSTD_CCtx_s *compressor;
  ARRAY(uint8_t) compressed;
  struct columns *columns;
};

struct packer packer_create(FILE *out);
void packer_write(struct packer *packer, const void *bytes, size_t length);
void packer_write_header(struct packer *packer, struct gtap_header header);
/* `place` is what `size` was before the header was written. */
void packer_replace_header(struct packer *packer, uint64_t place, struct gtap_header header);
/* Events must be followed by DECODE_PADDING bytes. */
void packer_write_chunk(struct packer *packer, struct gtap_chunk header, const uint8_t *records,
                        size_t length);
void packer_free(struct packer *packer);
