#include "merge/read/snapshots.h"

struct contents {
  uint64_t records;
  uint64_t completions;
};

/* As the recorder counts what it overwrites. */
static struct contents contents_of(struct reader *reader, struct chunk *chunk) {
  struct contents contents = {0};
  struct record record;
  reader_load(reader, chunk);
  while (reader_next(reader, &record)) {
    contents.records += record.type != GTAP_THREAD;
    contents.completions += record.type == GTAP_COMPLETION;
  }
  return contents;
}

static void take_off(uint64_t *count, uint64_t part) {
  *count -= MIN(*count, part);
}

static void recount_chunk(struct source *source, struct reader *reader, struct chunk *copies,
                          size_t count) {
  struct gtap_header *header = &source->header;
  struct contents fullest = {0};
  for (size_t at = 0; at < count; at++)
    if (copies[at].path == source->path)
      return;
  for (size_t at = 0; at < count; at++) {
    struct contents contents = contents_of(reader, &copies[at]);
    fullest = contents.records > fullest.records ? contents : fullest;
  }
  /* The latest copy may also lack a chunk because it is cut short. */
  if (fullest.completions && copies->header.latest > header->overwritten_until)
    return;
  take_off(&header->overwritten_chunks, 1);
  take_off(&header->overwritten_records, fullest.records);
  take_off(&header->overwritten_commands, fullest.completions);
}

void snapshots_recount(struct source *source, struct reader *reader) {
  struct gtap_header *header = &source->header;
  struct chunk *chunks = source->chunks.items;
  if (!header->overwritten_chunks || header->flags & GTAP_HEADER_REDUCED)
    return;
  for (size_t first = 0, next = 0; first < source->chunks.count; first = next) {
    while (next < source->chunks.count &&
           chunks[next].header.sequence == chunks[first].header.sequence)
      next++;
    if (chunks[first].header.kind == GTAP_CHUNK_EVENTS &&
        chunks[first].header.sequence < header->chunks)
      recount_chunk(source, reader, &chunks[first], next - first);
  }
  if (!header->overwritten_commands)
    header->overwritten_until = 0;
}
