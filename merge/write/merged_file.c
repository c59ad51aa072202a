#include "merge/write/merged_file.h"

#include "merge/read/reader.h"
#include "merge/write/symbol_chunks.h"

/* Damage stays visible: a cut chunk keeps its promised length, and a corrupt one is left out. */
static void copy_chunk(struct packer *packer, struct reader *reader, struct chunk *chunk) {
  reader_load(reader, chunk);
  if ((chunk->damaged && !reader->payload.count) || chunk->overwritten)
    return;
  struct gtap_chunk header = chunk->header;
  header.committed = MAX(header.committed, (uint32_t)(header.seal >> 32));
  if (reader->rewritten) {
    header.committed = (uint32_t)reader->payload.count + chunk->damaged;
    header.seal = 0;
  }
  packer_write_chunk(packer, header, reader->payload.items, reader->payload.count);
}

struct merge_progress {
  void (*show)(size_t done, size_t total);
  size_t done;
  size_t total;
};

/* The header goes in last, since reading can show that a flight recorder has moved on. */
static void copy_source(struct packer *packer, struct reader *reader, struct source *source,
                        const struct merge_progress *merge_progress) {
  struct gtap_header header = source->header;
  uint64_t start = packer->size;
  packer_write_header(packer, header);
  FOR_EACH (chunk, source->chunks) {
    if (merge_progress->show)
      merge_progress->show(merge_progress->done + (size_t)(chunk - source->chunks.items),
                           merge_progress->total);
    copy_chunk(packer, reader, chunk);
    header.overwritten_chunks += chunk->overwritten;
  }
  if (header.overwritten_chunks != source->header.overwritten_chunks)
    packer_replace_header(packer, start, header);
}

static struct gtap_merged_header merged_header(struct part part) {
  struct gtap_merged_header header = {.signature = {.major = GTAP_MAJOR, .minor = GTAP_MINOR},
                                      .part = part.number,
                                      .parts = part.count};
  memcpy(header.signature.magic, GTAP_MERGED_MAGIC, sizeof header.signature.magic);
  return header;
}

struct packer merged_file_begin(FILE *out) {
  struct packer packer = packer_create(out);
  struct gtap_merged_header header = merged_header((struct part){0});
  packer_write(&packer, &header, sizeof header);
  return packer;
}

void merged_file_end(struct packer *packer, struct part part) {
  struct gtap_merged_header header = merged_header(part);
  header.size = packer->size;
  header.signature.check = gtap_signature_check(&header.signature, sizeof header);
  if (fseek(packer->out, 0, SEEK_SET) == 0)
    packer_write(packer, &header, sizeof header);
  packer_free(packer);
}

void merged_file_write(struct profile *profile, const struct merge_plan *plan, FILE *out) {
  struct packer packer = merged_file_begin(out);
  struct reader *reader = reader_create();
  struct merge_progress merge_progress = {.show = plan->progress};
  FOR_EACH (source, profile->sources)
    merge_progress.total += (*source)->chunks.count;
  FOR_EACH (entry, profile->sources) {
    struct source *source = *entry;
    if (plan->reduce && (source->process || source->sampled_threads.count))
      plan->reduce(&packer, profile, source);
    else
      copy_source(&packer, reader, source, &merge_progress);
    merge_progress.done += source->chunks.count;
    if (merge_progress.show)
      merge_progress.show(merge_progress.done, merge_progress.total);
  }
  if (!plan->reduce)
    symbol_chunks_write(&packer, profile);
  merged_file_end(&packer, plan->part);
  reader_destroy(reader);
}
