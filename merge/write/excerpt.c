#include "merge/write/excerpt.h"

#include "base/os/machine.h"
#include "merge/write/excerpt_records.h"
#include "merge/write/merged_file.h"
#include "merge/write/symbol_chunks.h"

struct excerpt_writer {
  const struct excerpt *excerpt;
  struct packer packer;
  struct reader *reader;
  struct rewriting kept;
  /* Of the source that is being written. */
  struct excerpt_filter filter;
  struct gtap_header header;
  uint64_t latest;
};

static bool uses_counter(const struct gtap_header *header) {
  return header->clock_source == GTAP_CLOCK_COUNTER;
}

static struct excerpt_filter filter_for(const struct excerpt *excerpt,
                                        const struct excerpt_source *of) {
  if (!uses_counter(&of->source->header))
    return (struct excerpt_filter){excerpt, of, excerpt->start.ns,
                                   .end = excerpt->start.ns + excerpt->length_ns};
  double ticks = (double)excerpt->length_ns * 0x1p32 / (double)excerpt->counter_length;
  return (struct excerpt_filter){excerpt, of, excerpt->start.counter,
                                 .end = excerpt->start.counter + (uint64_t)ticks};
}

static void count_losses_inside(struct gtap_header *header, const struct gtap_header *before,
                                uint64_t start) {
  header->filtered_commands -= before->filtered_commands;
  header->dropped_records -= before->dropped_records;
  for (size_t at = 0; at < GTAP_LIMIT_COUNTERS; at++)
    header->limits_passed[at] -= before->limits_passed[at];
  if (!header->dropped_records)
    header->first_drop_ticks = header->last_drop_ticks = header->storage_error = 0;
  else if (header->first_drop_ticks)
    header->first_drop_ticks = MAX(header->first_drop_ticks, start);
  header->overwritten_records -= before->overwritten_records;
  header->overwritten_commands -= before->overwritten_commands;
  if (header->overwritten_until < start)
    header->overwritten_records = header->overwritten_commands = header->overwritten_until = 0;
  header->overwritten_chunks = 0;
}

static struct gtap_header new_header(const struct excerpt_filter *filter) {
  const struct excerpt *excerpt = filter->excerpt;
  struct gtap_header header = filter->of->source->header;
  os_random(header.id);
  memset(header.run, 0, sizeof header.run);
  snprintf(header.run, sizeof header.run, "%s", excerpt->run);
  header.rank_key = header.chunks = header.paused = 0;
  if (uses_counter(&header))
    header.tick_length = excerpt->counter_length;
  if (header.base_ticks < filter->start) {
    header.base_ticks = filter->start;
    header.base_ns = excerpt->start.ns;
    header.base_wall_ns = excerpt->start.wall_ns;
    header.base_boot_ns = excerpt->start.boot_ns;
  }
  count_losses_inside(&header, &filter->of->before, filter->start);
  return header;
}

/* A call that is open in a living process is not stuck: it has merely not returned yet. */
static bool has_open_call(const struct excerpt_filter *filter, const struct chunk *chunk) {
  return chunk->header.call_type && chunk->source->life == LIFE_OVER &&
         chunk->header.call_start >= filter->start && chunk->header.call_start <= filter->end;
}

static bool bears_on_excerpt(const struct excerpt_filter *filter, const struct chunk *chunk) {
  const struct gtap_chunk *header = &chunk->header;
  return header->kind != GTAP_CHUNK_EVENTS || has_open_call(filter, chunk) ||
         (header->latest >= filter->start && header->earliest <= filter->end);
}

static struct gtap_chunk new_chunk(struct excerpt_writer *writer, uint16_t kind) {
  struct gtap_chunk header = {.kind = kind,
                              .clock_ticks = writer->header.base_ticks,
                              .clock_ns = writer->header.base_ns,
                              .earliest = writer->header.base_ticks,
                              .latest = writer->header.base_ticks};
  memcpy(header.magic, GTAP_CHUNK_MAGIC, sizeof header.magic);
  return header;
}

static void write_kept(struct excerpt_writer *writer, struct gtap_chunk header) {
  header.sequence = writer->header.chunks++;
  header.committed = (uint32_t)writer->kept.records.count;
  packer_write_chunk(&writer->packer, header, writer->kept.records.items, header.committed);
  writer->latest = MAX(writer->latest, header.latest);
}

static void write_chunk(struct excerpt_writer *writer, struct chunk *chunk) {
  struct gtap_chunk header = new_chunk(writer, chunk->header.kind);
  if (chunk->header.clock_ticks > header.clock_ticks) {
    header.clock_ticks = chunk->header.clock_ticks;
    header.clock_ns = chunk->header.clock_ns;
  }
  rewriting_begin(&writer->kept, header.clock_ticks);
  struct excerpt_extent extent =
      excerpt_filter_chunk(&writer->filter, writer->reader, chunk, &writer->kept);
  header.earliest = MIN(extent.earliest, extent.latest);
  header.latest = extent.latest;
  header.thread = chunk->header.thread;
  if (has_open_call(&writer->filter, chunk)) {
    header.call_type = chunk->header.call_type;
    header.call_start = chunk->header.call_start;
  }
  if (extent.has_events || header.call_type || header.kind != GTAP_CHUNK_EVENTS)
    write_kept(writer, header);
  writer->header.chunks += chunk->damaged; /* so that it is missed */
}

static void note_going_on(struct excerpt_writer *writer) {
  struct gtap_chunk header = new_chunk(writer, GTAP_CHUNK_METADATA);
  struct field fields[NOTE_FIELDS] = {
      [NOTE_TOPIC] = text_field(GTAP_NOTE_WENT_ON), [NOTE_TEXT] = text_field("")};
  rewriting_begin(&writer->kept, header.clock_ticks);
  rewriting_add(&writer->kept, GTAP_NOTE, (struct span){.start = header.clock_ticks}, fields,
                COUNT_OF(fields));
  write_kept(writer, header);
}

static bool has_events(struct excerpt_writer *writer, struct source *source) {
  FOR_EACH (chunk, source->chunks) {
    if (chunk->header.kind != GTAP_CHUNK_EVENTS || !bears_on_excerpt(&writer->filter, chunk))
      continue;
    rewriting_begin(&writer->kept, 0);
    if (has_open_call(&writer->filter, chunk) ||
        excerpt_filter_chunk(&writer->filter, writer->reader, chunk, &writer->kept).has_events)
      return true;
  }
  return false;
}

static void write_source(struct excerpt_writer *writer, struct source *source) {
  struct gtap_header *header = &writer->header;
  uint64_t place = writer->packer.size;
  packer_write_header(&writer->packer, *header);
  writer->latest = writer->filter.end;
  FOR_EACH (chunk, source->chunks)
    if (chunk->header.kind == GTAP_CHUNK_EVENTS && bears_on_excerpt(&writer->filter, chunk))
      excerpt_filter_prepare(&writer->filter, writer->reader, chunk);
  FOR_EACH (chunk, source->chunks)
    if (bears_on_excerpt(&writer->filter, chunk))
      write_chunk(writer, chunk);
  /* Work from before the excerpt may have been counted only when it finished. */
  if (!writer->filter.kept_a_pause && !source_filters_kernels(source))
    header->filtered_commands = 0;
  if (source->life != LIFE_OVER)
    note_going_on(writer);
  if (source->life != LIFE_OVER || header->closed_ticks > writer->latest)
    header->closed_ticks = writer->latest;
  packer_replace_header(&writer->packer, place, *header);
}

void excerpt_write(const struct excerpt *excerpt, struct profile *profile, FILE *out) {
  struct excerpt_writer *writer = NEW(struct excerpt_writer);
  writer->excerpt = excerpt;
  writer->packer = merged_file_begin(out);
  writer->reader = reader_create();
  /* A chunk may hold only an open call. */
  writer->kept.records.items = array_reserve(NULL, &writer->kept.records.capacity, 1, 1);
  FOR_EACH (each, excerpt->sources) {
    writer->filter = filter_for(excerpt, each);
    writer->header = new_header(&writer->filter);
    if (each->stays_if_empty || writer->header.dropped_records ||
        writer->header.filtered_commands || has_events(writer, each->source))
      write_source(writer, each->source);
    excerpt_filter_free(&writer->filter);
  }
  symbol_chunks_write(&writer->packer, profile);
  merged_file_end(&writer->packer, (struct part){0});
  reader_destroy(writer->reader);
  free(writer->kept.records.items);
  free(writer);
}
