/* A result file or merged file, through every report, a merge and an export. Its checksum chooses
 * among the groupings, merges and exports, so that many more inputs are tried. */
#include "analysis/reduced_writer.h"
#include "merge/code.h"
#include "merge/read/columns.h"
#include "merge/write/merged_file.h"
#include "report/export/kineto.h"
#include "report/html/html.h"
#include "report/kernel_page.h"
#include "tests/fuzz/fuzz.h"

static void repair_chunk(uint8_t *at, size_t room, const uint8_t id[16]) {
  struct gtap_chunk chunk;
  memcpy(&chunk, at, sizeof chunk);
  uint64_t sealed = chunk.seal >> 32;
  if (!chunk.codec && sealed <= room - sizeof chunk)
    chunk.seal = sealed << 32 | crc32c(0, at + sizeof chunk, sealed);
  chunk.check = gtap_chunk_check(&chunk, id);
  memcpy(at, &chunk, sizeof chunk);
}

/* Otherwise nearly every change would stop at a checksum. */
static void repair_checksums(uint8_t *bytes, size_t length) {
  struct gtap_header header = {0};
  struct gtap_merged_header merged;
  if (length >= sizeof merged) {
    memcpy(&merged, bytes, sizeof merged);
    merged.signature.check = gtap_signature_check(&merged.signature, sizeof merged);
    memcpy(bytes, &merged, sizeof merged);
  }
  for (size_t at = 0; at + sizeof(struct gtap_chunk) <= length; at += GTAP_ALIGNMENT) {
    if (at + sizeof header <= length &&
        memcmp(bytes + at, GTAP_FILE_MAGIC, sizeof header.signature.magic) == 0) {
      memcpy(&header, bytes + at, sizeof header);
      header.signature.check = gtap_header_check(&header);
      memcpy(bytes + at, &header, sizeof header);
    } else if (memcmp(bytes + at, GTAP_CHUNK_MAGIC, strlen(GTAP_CHUNK_MAGIC)) == 0) {
      repair_chunk(bytes + at, length - at, header.id);
    }
  }
}

static bool open_file(struct profile *profile, const char *path) {
  return profile_open(profile, &(struct strings){(char *[]){(char *)path}, 1, 1}, NULL);
}

static void report(FILE *out, struct profile *profile, enum grouping grouping) {
  struct summary summary;
  struct query query = QUERY_ALL;
  query.grouping = grouping;
  query.to = grouping == BY_HOST ? 9000 : INT64_MAX;
  summary_compute(&summary, profile, &query);
  struct terminal terminal = {.out = out, .width = 80, .colour = true, .unicode = true};
  write_text(&terminal, &summary, SIZE_MAX);
  write_brief(&terminal, &summary);
  query.what_ifs[query.what_if_count++] = (struct what_if){(char[]){"*"}, 0.5};
  if (summary.answer.graph)
    summary.answer.predictions = predict(summary.answer.graph, &query);
  write_json(out, &summary);
  write_csv(out, &summary);
  /* With code, the page would run a disassembler. */
  if (summary.totals->kernels.entries.count && !profile->code.entries.count)
    write_kernel_page(&terminal, &summary,
                      ((const struct row *)summary.totals->kernels.entries.items[0])->key.name);
  summary_free(&summary);
}

static void write_database(const struct export_job *job) {
  fclose(must(fopen(job->path, "we")));
  write_sqlite(job);
  remove(job->path);
}

static void write_page(const struct export_job *job) {
  if (!job->profile->code.entries.count)
    write_html(job->out, job->profile, job->query);
}

static void write_rank(const struct export_job *job) {
  write_kineto(job, 0, GTAP_UNKNOWN);
}

static void export(FILE *out, struct profile *profile, uint32_t choice) {
  static exporter *const writers[] = {write_json_lines, write_calls,     write_perfetto,
                                      write_chrome,     write_event_csv, write_database,
                                      write_page,       write_folded,    write_rank};
  struct query query = choice & 1 ? (struct query){.from = 2000, .to = 9000} : QUERY_ALL;
  struct step_numbers steps;
  step_numbers_find(&steps, profile, &query);
  writers[choice / 2 % COUNT_OF(writers)](
      &(struct export_job){profile, &query, out, "fuzz.db", true, &steps});
  step_numbers_free(&steps);
  FOR_EACH (code, profile->code.entries)
    code_has_kernel(profile, *code, "alpha");
}

static void merge(FILE *out, struct profile *profile, bool totals_only) {
  const char *path = scratch_file(SCRATCH_OUTPUT, "", 0);
  FILE *file = must(fopen(path, "we"));
  merged_file_write(profile, &(struct merge_plan){.reduce = totals_only ? reduced_write : NULL},
                    file);
  REQUIRE(fclose(file) == 0);
  struct profile merged;
  if (open_file(&merged, path)) {
    REQUIRE(merged.sources.count == profile->sources.count);
    if (totals_only)
      report(out, &merged, BY_NOTHING);
  }
  profile_close(&merged);
}

/* In a file, zstd's checksum stands before the columns. So the input is tried as records, and then
 * their columns are changed by it. */
static void rearrange(const uint8_t *bytes, size_t length) {
  static struct columns columns;
  uint8_t *records = memcpy(must(calloc(length + DECODE_PADDING, 1)), bytes, length);
  uint8_t *stored = must(calloc(columns_bound(length) + DECODE_PADDING, 1));
  if (columns_split(&columns, records, length)) {
    uint8_t *end = mempcpy(stored, columns.lengths.items, columns.lengths.count);
    for (size_t at = 0; at < COLUMN_COUNT; at++)
      FOR_EACH (byte, columns.each[at])
        *end++ = *byte;
    size_t stored_length = (size_t)(end - stored);
    REQUIRE(columns_join(stored, stored_length, records, length));
    REQUIRE(memcmp(records, bytes, length) == 0);
    for (size_t at = 0; at < MIN(length, 8); at++) {
      stored[stored_length - 1 - crc32c((uint32_t)at, bytes, length) % MIN(length, stored_length)] =
          bytes[at];
      columns_join(stored, stored_length, records, length);
    }
  }
  columns_join(memcpy(stored, bytes, length), length, records, length);
  free(records);
  free(stored);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static FILE *out;
  if (!out)
    out = must(fopen("/dev/null", "we"));
  rearrange(bytes, length);
  uint8_t *repaired = memcpy(must(malloc(length + 1)), bytes, length);
  repair_checksums(repaired, length);
  uint32_t choice = crc32c(0, repaired, length);
  struct profile profile;
  if (open_file(&profile, scratch_file(SCRATCH_INPUT, repaired, length))) {
    report(out, &profile, (enum grouping)(choice % BY_SOURCE));
    merge(out, &profile, choice >> 8 & 1);
    export(out, &profile, choice >> 9);
  }
  profile_close(&profile);
  free(repaired);
  return 0;
}
