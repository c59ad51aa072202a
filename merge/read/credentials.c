#include "merge/read/credentials.h"

#include "base/redaction.h"
#include "merge/read/rewriting.h"

static char *copy_of(const struct record *record, size_t field) {
  struct slice text = record_text(record, field);
  return text.bytes ? must(strndup(text.bytes, text.length)) : NULL;
}

static char *redact_log_in(const struct record *record, const char *log, size_t options_field) {
  OWNED char *options = copy_of(record, options_field);
  return redact_log(log, options);
}

static bool may_hold_credentials(const struct record *record, size_t field) {
  switch (record->type) {
  case GTAP_ARGUMENT:
  case GTAP_SETTING:
  case GTAP_NOTE:
  case GTAP_DIAGNOSIS:
  case GTAP_BUILD:
  case GTAP_EXAMPLE:
    return true;
  case GTAP_CODE:
    return field == CODE_PIECE && record->fields[CODE_KIND] == GTAP_CODE_OPTIONS;
  default:
    return record->type >= GTAP_FIRST_CALL;
  }
}

char *credentials_replacement(const struct record *record, size_t field,
                              const char *last_argument) {
  OWNED char *text = may_hold_credentials(record, field) ? copy_of(record, field) : NULL;
  if (!text)
    return NULL;
  char *redacted = NULL;
  if (record->type == GTAP_ARGUMENT)
    redacted = redact_argument(last_argument, text);
  else if (record->type == GTAP_BUILD && field == BUILD_LOG)
    redacted = redact_log_in(record, text, BUILD_OPTIONS);
  else if (record->type == GTAP_EXAMPLE && field == EXAMPLE_LOG)
    redacted = redact_log_in(record, text, EXAMPLE_TEXT);
  else
    redacted = redact_text(text);
  if (strcmp(must(redacted), text) != 0)
    return redacted;
  free(redacted);
  return NULL;
}

static void add_record(struct rewriting *rewriting, const struct record *record,
                       char *const *replacements) {
  struct field fields[CODEC_MAX_FIELDS];
  record_fields(record, fields);
  for (size_t at = 0; at < CODEC_MAX_FIELDS; at++)
    if (replacements[at])
      fields[at] = text_field(replacements[at]);
  if (record->type == GTAP_CODE && replacements[CODE_PIECE])
    fields[CODE_LENGTH] = number_field(fields[CODE_PIECE].number);
  rewriting_add(rewriting, record->type, (struct span){record->start, record->duration}, fields,
                CODEC_MAX_FIELDS);
}

/* Returns whether any record holds a credential. `rewriting` may be NULL. */
static bool go_through(struct reader *reader, char **last_argument, struct rewriting *rewriting) {
  struct record record;
  bool found = false;
  reader_rewind(reader);
  while (decode_record(&reader->decoder, &record)) {
    if (!record.text_mask && !rewriting)
      continue;
    char *replacements[CODEC_MAX_FIELDS] = {0};
    for (uint32_t rest = record.text_mask; rest; rest &= rest - 1) {
      size_t field = (size_t)__builtin_ctz(rest);
      replacements[field] = credentials_replacement(&record, field, *last_argument);
      found |= replacements[field] != NULL;
    }
    if (rewriting)
      add_record(rewriting, &record, replacements);
    for (uint32_t rest = record.text_mask; rest; rest &= rest - 1)
      free(replacements[__builtin_ctz(rest)]);
    free(*last_argument);
    *last_argument = record.type == GTAP_ARGUMENT ? copy_of(&record, ARGUMENT_TEXT) : NULL;
  }
  return found;
}

void credentials_remove(struct reader *reader) {
  struct chunk *chunk = reader->chunk;
  /* Reading events twice is slow, and metadata is small. */
  if (chunk->header.kind == GTAP_CHUNK_EVENTS && chunk->source->header.flags & GTAP_HEADER_REDACTED)
    return;
  OWNED char *last_argument = reader->last_argument ? must(strdup(reader->last_argument)) : NULL;
  if (!go_through(reader, &reader->last_argument, NULL))
    return;
  struct rewriting *rewriting = NEW(struct rewriting);
  rewriting_begin(rewriting, chunk->header.clock_ticks);
  go_through(reader, &last_argument, rewriting);
  chunk->damaged |= reader->decoder.at != reader->decoder.end;
  free(reader->payload.items);
  reader->payload.items = rewriting->records.items;
  reader->payload.count = rewriting->records.count;
  reader->payload.capacity = rewriting->records.capacity;
  reader->rewritten = true;
  free(rewriting);
}
