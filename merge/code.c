#include "merge/code.h"

#include "merge/elf_file.h"
#include "merge/read/reader.h"

const char *const code_kind_names[GTAP_CODE_KIND_COUNT] = {
    [GTAP_CODE_SOURCE] = "source",          [GTAP_CODE_IL] = "il",
    [GTAP_CODE_OPTIONS] = "options",        [GTAP_CODE_BINARY] = "binary",
    [GTAP_CODE_AMD_OBJECT] = "code_object", [GTAP_CODE_CUBIN] = "cubin"};

void code_take(struct profile *profile, struct chunk *chunk, const struct record *record) {
  const uint64_t *fields = record->fields;
  if (fields[CODE_OFFSET] || fields[CODE_KIND] >= GTAP_CODE_KIND_COUNT)
    return;
  struct code *code = index_entry(&profile->code, &fields[CODE_ID], sizeof code->id, sizeof *code);
  if (!code->source)
    *code = (struct code){code->id,
                          (enum gtap_code_kind)fields[CODE_KIND],
                          fields[CODE_LENGTH],
                          intern_field(&profile->strings, record, CODE_KERNELS),
                          chunk->source,
                          (size_t)(chunk - chunk->source->chunks.items)};
}

char *code_load(const struct code *code) {
  struct text bytes = {0};
  struct reader *reader = reader_create();
  struct record record;
  for (size_t at = code->first_chunk;
       at < code->source->chunks.count && bytes.length < code->length; at++) {
    struct chunk *chunk = &code->source->chunks.items[at];
    if (chunk->header.kind != GTAP_CHUNK_METADATA)
      continue;
    reader_load(reader, chunk);
    while (reader_next(reader, &record)) {
      struct slice piece = record_text(&record, CODE_PIECE);
      if (record.type == GTAP_CODE && record.fields[CODE_ID] == code->id &&
          record.fields[CODE_OFFSET] == bytes.length && piece.bytes)
        text_add_bytes(&bytes, piece.bytes, piece.length);
    }
  }
  reader_destroy(reader);
  if (bytes.length == code->length)
    return text_take(&bytes);
  free(bytes.bytes);
  return NULL;
}

bool code_has_kernel(struct profile *profile, struct code *code, const char *symbol) {
  if (!code->kernels) {
    OWNED char *bytes = code_load(code);
    OWNED char *names = bytes ? elf_function_names(bytes, code->length) : NULL;
    code->kernels = intern(&profile->strings, names ? names : "");
  }
  size_t length = strlen(symbol);
  for (const char *at = code->kernels; length && (at = strstr(at, symbol)); at++)
    if ((at == code->kernels || at[-1] == ';') && (!at[length] || at[length] == ';'))
      return true;
  return false;
}

const char *kernel_symbol(const struct profile *profile, const char *name) {
  FOR_EACH (source, profile->sources)
    MAP_FOR_EACH (entry, &(*source)->kernels)
      if (strcmp(((const struct kernel *)entry->value)->name, name) == 0)
        return ((const struct kernel *)entry->value)->symbol;
  return NULL;
}
