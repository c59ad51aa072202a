#include "merge/write/excerpt_records.h"

#include "options/options.h"

/* Where records may be out of order, a reader adds up a pool's changes. Those before the excerpt
 * must then count as unrecorded. */
struct excerpt_pool {
  struct excerpt_pool_key {
    uint64_t space;
    uint64_t device;
  } key;
  uint64_t first_ticks;
  uint64_t recorded_before; /* signed */
};

static bool begins_inside(const struct excerpt_filter *filter, const struct record *record) {
  return record->start >= filter->start && record->start <= filter->end;
}

/* NULL for any record but an allocation of that kind. */
static struct excerpt_pool *pool_of(struct excerpt_filter *filter, const struct record *record) {
  const uint64_t *fields = record->fields;
  if (record->type != GTAP_ALLOCATION || fields[ALLOCATION_UNRECORDED] == GTAP_UNKNOWN ||
      fields[ALLOCATION_IN_USE] == GTAP_UNKNOWN || !begins_inside(filter, record))
    return NULL;
  struct excerpt_pool_key key = {fields[ALLOCATION_SPACE], fields[ALLOCATION_DEVICE]};
  return index_entry(&filter->pools, &key, sizeof key, sizeof(struct excerpt_pool));
}

void excerpt_filter_prepare(struct excerpt_filter *filter, struct reader *reader,
                            struct chunk *chunk) {
  if (!filter->of->source->runtime->reports_late || !filter->of->before.pid)
    return;
  reader_load(reader, chunk);
  for (struct record record; reader_next(reader, &record);) {
    struct excerpt_pool *pool = pool_of(filter, &record);
    if (!pool || (pool->first_ticks && pool->first_ticks <= record.start))
      continue;
    const uint64_t *fields = record.fields;
    uint64_t change =
        fields[ALLOCATION_FREED] ? -fields[ALLOCATION_BYTES] : fields[ALLOCATION_BYTES];
    pool->first_ticks = record.start;
    pool->recorded_before = fields[ALLOCATION_IN_USE] - change -
                            (uint64_t)gtap_to_signed(fields[ALLOCATION_UNRECORDED]);
  }
}

static bool has_text(const struct record *record, size_t field, const char *text) {
  struct slice slice = record_text(record, field);
  return slice.bytes && slice.length == strlen(text) && !memcmp(slice.bytes, text, slice.length);
}

static bool tells_of_pause_before(const struct record *record) {
  return (record->type == GTAP_SETTING &&
          has_text(record, SETTING_NAME, option_specs[OPTION_PAUSED].name)) ||
         (record->type == GTAP_NOTE && has_text(record, NOTE_TOPIC, GTAP_NOTE_SWITCHED_OFF));
}

/* A pause is ended by the next call, so it may reach into the excerpt with nothing left out. Only a
 * process with plain writes can have missed the flag. */
static bool is_real_pause(const struct excerpt_filter *filter, const struct record *record) {
  const struct gtap_header *header = &filter->of->source->header;
  return record->fields[PAUSE_REASON] != GTAP_PAUSED_BY_USER || record->start >= filter->start ||
         (header->flags & GTAP_HEADER_PLAIN_WRITES &&
          header->filtered_commands > filter->of->before.filtered_commands);
}

static struct span clipped(const struct excerpt_filter *filter, const struct record *record) {
  uint64_t start = MIN(MAX(record->start, filter->start), filter->end);
  uint64_t end = MIN(MAX(record->start + record->duration, start), filter->end);
  return (struct span){start, end - start};
}

static bool is_event(const struct chunk *chunk, const struct record *record) {
  return chunk->header.kind == GTAP_CHUNK_EVENTS && record->type != GTAP_THREAD;
}

/* Work belongs where it began, and stays whole. A state is cut at the excerpt's ends. */
static bool keeps_event(const struct excerpt_filter *filter, const struct record *record,
                        struct span *span) {
  bool is_state = record->type == GTAP_SAMPLE || record->type == GTAP_DEVICE_STATE ||
                  record->type == GTAP_PAUSE || record->type == GTAP_LEFTOVER;
  if (record->type == GTAP_PAUSE && !is_real_pause(filter, record))
    return false;
  if (!is_state)
    *span = (struct span){record->start, record->duration};
  return begins_inside(filter, record) || (is_state && span->duration);
}

static void rename_file(const struct excerpt_filter *filter, struct field *file) {
  if (!file->text)
    return;
  const char *path = intern_bytes(&filter->of->source->profile->strings, file->text, file->number);
  const struct pair *renamed =
      index_find(&filter->excerpt->renamed_files, (const void *)&path, sizeof path);
  if (renamed)
    *file = text_field(renamed->text);
}

static void change_fields(struct excerpt_filter *filter, const struct record *record,
                          struct field *fields) {
  const struct excerpt_pool *pool = pool_of(filter, record);
  if (pool) {
    uint64_t unrecorded = (uint64_t)gtap_to_signed(record->fields[ALLOCATION_UNRECORDED]);
    fields[ALLOCATION_UNRECORDED] =
        number_field(gtap_from_signed((int64_t)(unrecorded + pool->recorded_before)));
  } else if (record->type == GTAP_PROCESS) {
    /* The job's other ranks are not missing from this run. */
    fields[PROCESS_RANKS] = fields[PROCESS_LOCAL_RANKS] = number_field(GTAP_UNKNOWN);
  } else if (record->type == GTAP_FRAME) {
    rename_file(filter, &fields[FRAME_FILE]);
  }
}

struct excerpt_extent excerpt_filter_chunk(struct excerpt_filter *filter, struct reader *reader,
                                           struct chunk *chunk, struct rewriting *kept) {
  struct excerpt_extent extent = {.earliest = filter->end, .latest = filter->start};
  reader_load(reader, chunk);
  for (struct record record; reader_next(reader, &record);) {
    struct span span = clipped(filter, &record);
    if (is_event(chunk, &record) ? !keeps_event(filter, &record, &span)
                                 : tells_of_pause_before(&record))
      continue;
    struct field fields[CODEC_MAX_FIELDS];
    record_fields(&record, fields);
    change_fields(filter, &record, fields);
    rewriting_add(kept, record.type, span, fields, CODEC_MAX_FIELDS);
    extent.earliest = MIN(extent.earliest, span.start);
    extent.latest = MAX(extent.latest, span.start + span.duration);
    filter->kept_a_pause |= record.type == GTAP_PAUSE;
    extent.has_events |= is_event(chunk, &record);
  }
  return extent;
}

void excerpt_filter_free(struct excerpt_filter *filter) {
  index_free(&filter->pools);
}
