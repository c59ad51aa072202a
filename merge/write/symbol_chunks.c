#include "merge/write/symbol_chunks.h"

#include "format/decode.h"
#include "merge/read/rewriting.h"
#include "merge/symbols/storing.h"

/* A chunk ends after the place that passes this. */
enum { CHUNK_BYTES = 1 << 20 };

/* Readers that do not know this kind take it for a chunk of the last source's. */
#define FIRST_SEQUENCE ((uint64_t)1 << 63)

static void add_record(void *chunk, const struct field fields[SYMBOL_FIELDS]) {
  rewriting_add(chunk, GTAP_SYMBOL, (struct span){0}, fields, SYMBOL_FIELDS);
}

void symbol_chunks_write(struct packer *packer, struct profile *profile) {
  struct code_places places = symbols_to_store(profile);
  struct rewriting *chunk = NEW(struct rewriting);
  struct symbol_storing storing = {.write = add_record, .context = chunk};
  struct gtap_chunk header = {.kind = GTAP_CHUNK_SYMBOLS, .sequence = FIRST_SEQUENCE};
  memcpy(header.magic, GTAP_CHUNK_MAGIC, sizeof header.magic);
  for (size_t next = 0; next < places.count; header.sequence++) {
    rewriting_begin(chunk, 0);
    while (next < places.count && chunk->records.count < CHUNK_BYTES)
      symbols_store(&storing, places.items[next++]);
    symbols_forget_texts(&storing);
    header.committed = (uint32_t)chunk->records.count;
    packer_write_chunk(packer, header, chunk->records.items, chunk->records.count);
  }
  free(chunk->records.items);
  free(chunk);
  free(places.items);
}
