#include "merge/stream/digest.h"

#include "merge/timeline.h"

enum {
  MOST_WORDS = 1 << 19,
  LARGEST_ITEM = 4 + CODEC_MAX_FIELDS + 2 * CODEC_MAX_FIELDS,
  /* The last calls stay records, since a process that ends badly is explained by them. */
  BYTES_LEFT_WHOLE = 1024,
};

static void append(struct digest *digest, const void *words, size_t bytes) {
  memcpy(&digest->words.items[digest->words.count], words, bytes);
  digest->words.count += bytes / sizeof(uint64_t);
}

static void consume(struct digest *digest, void *words, size_t bytes) {
  memcpy(words, &digest->words.items[digest->next], bytes);
  digest->next += bytes / sizeof(uint64_t);
}

/* What each item begins with. A run has the type 0. */
struct item {
  uint32_t type;
  uint32_t text_mask;
  uint64_t field_count;
  uint64_t start;
  uint64_t duration;
};

static void append_run(struct digest *digest, const struct call_run *run) {
  append(digest, &(struct item){0}, sizeof(struct item));
  append(digest, run, sizeof *run);
}

static void append_record(struct digest *digest, const struct record *record) {
  struct item item = {record->type, record->text_mask, CODEC_MAX_FIELDS, record->start,
                      record->duration};
  while (item.field_count && record->fields[item.field_count - 1] == GTAP_UNKNOWN)
    item.field_count--;
  append(digest, &item, sizeof item);
  append(digest, record->fields, item.field_count * sizeof *record->fields);
  for (uint32_t mask = record->text_mask; mask; mask &= mask - 1)
    append(digest, &record->texts[__builtin_ctz(mask)], sizeof *record->texts);
}

enum digest_item digest_next(struct digest *digest, struct call_run *run, struct record *record) {
  struct item item;
  if (digest->next == digest->words.count)
    return DIGEST_END;
  consume(digest, &item, sizeof item);
  if (!item.type) {
    consume(digest, run, sizeof *run);
    return DIGEST_RUN;
  }
  record->type = item.type;
  record->text_mask = item.text_mask;
  record->start = item.start;
  record->duration = item.duration;
  record->fields = digest->fields;
  consume(digest, digest->fields, item.field_count * sizeof *digest->fields);
  for (size_t field = item.field_count; field < CODEC_MAX_FIELDS; field++)
    digest->fields[field] = GTAP_UNKNOWN;
  for (uint32_t mask = item.text_mask; mask; mask &= mask - 1)
    consume(digest, &record->texts[__builtin_ctz(mask)], sizeof *record->texts);
  return DIGEST_RECORD;
}

static void clear(struct digest *digest, size_t functions) {
  digest->by_function.items =
      array_reserve(digest->by_function.items, &digest->by_function.capacity, functions + 1,
                    sizeof(struct durations));
  digest->by_function.count = functions;
  memset(digest->by_function.items, 0, functions * sizeof(struct durations));
  digest->words.items = array_reserve(digest->words.items, &digest->words.capacity, MOST_WORDS,
                                      sizeof *digest->words.items);
  digest->words.count = digest->next = 0;
}

static bool is_uneventful(const struct api *api, const struct record *record) {
  uint32_t number = record->type - GTAP_FIRST_CALL;
  return number < api->functions.count && !record->fields[CALL_STATUS] &&
         !(api->functions.items[number].traits & ~(uint64_t)(GTAP_CHATTY | GTAP_INNER));
}

static bool sum_up(struct digest *digest, struct decoder *decoder, const struct chunk *chunk) {
  const struct api *api = chunk->source->api;
  const struct tick_scale scale = timeline_scale(chunk);
  struct call_run run = {0};
  bool running = false;
  struct record record;
  for (size_t count = 1; decode_record(decoder, &record); count++) {
    if (count > MOST_RECORDS_IN_CHUNK || digest->words.count > MOST_WORDS - 2 * LARGEST_ITEM)
      return false;
    if (!is_uneventful(api, &record) || decoder->end - decoder->at < BYTES_LEFT_WHOLE) {
      if (running)
        append_run(digest, &run);
      running = false;
      append_record(digest, &record);
      continue;
    }
    uint32_t number = record.type - GTAP_FIRST_CALL;
    int64_t start = timeline_time(&scale, record.start);
    int64_t end = timeline_time(&scale, record.start + record.duration);
    end = MAX(end, start);
    uint64_t ns = (uint64_t)(end - start);
    durations_count(&digest->by_function.items[number], ns);
    if (UNLIKELY(!running || start > run.end + CLOSE_SUCCESSION_NS || end < run.start)) {
      if (running)
        append_run(digest, &run);
      run = (struct call_run){start, end, ns, number};
      running = true;
    }
    run.start = MIN(run.start, start);
    run.end = MAX(run.end, end);
    if (UNLIKELY(ns > run.longest_ns)) {
      run.longest_ns = ns;
      run.longest_function = number;
    }
  }
  return decoder->at == decoder->end;
}

bool digest_make(struct digest *digest, struct reader *reader) {
  if (reader->payload.count <= BYTES_LEFT_WHOLE)
    return false;
  clear(digest, reader->chunk->source->api->functions.count);
  bool made = sum_up(digest, &reader->decoder, reader->chunk);
  reader_rewind(reader);
  return made;
}

void digest_free(struct digest *digest) {
  free(digest->by_function.items);
  free(digest->words.items);
}
