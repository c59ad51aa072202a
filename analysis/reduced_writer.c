#include "analysis/reduced_writer.h"

#include "analysis/analysis.h"
#include "analysis/collectives/reduced_collectives.h"
#include "analysis/lines/reduced_lines.h"
#include "format/encode.h"
#include "merge/limits.h"
#include "merge/read/reader.h"
#include "merge/timeline.h"

enum { CHUNK_BYTES = 1 << 20 };

struct reduction {
  const struct source *source;
  const struct totals *totals;
  struct missing missing;
  struct codec codec;
  ARRAY(uint8_t) records;
  ARRAY(size_t) chunk_ends;
};

/* A row's buckets stay in its chunk. */
static void add_record(struct reduction *reduction, uint32_t type, struct span span,
                       const struct field *fields, size_t count) {
  size_t used = reduction->records.count;
  size_t ends = reduction->chunk_ends.count;
  if (type != GTAP_BUCKET &&
      used - (ends ? reduction->chunk_ends.items[ends - 1] : 0) > CHUNK_BYTES) {
    APPEND(reduction->chunk_ends, used);
    codec_reset(&reduction->codec, reduction->source->header.base_ticks);
  }
  uint8_t *records = reduction->records.items =
      array_reserve(reduction->records.items, &reduction->records.capacity,
                    used + encode_fields_bound(fields, count) + DECODE_PADDING, 1);
  reduction->records.count =
      (size_t)(encode_fields(&reduction->codec, records + used, type, span, fields, count) -
               records);
}

static void add_fields(struct reduction *reduction, uint32_t type, const struct field *fields,
                       size_t count) {
  add_record(reduction, type, (struct span){.start = reduction->codec.time}, fields, count);
}

static void set_numbers(struct field *fields, const void *numbers, size_t size) {
  for (size_t at = 0; at < size / sizeof(uint64_t); at++)
    fields[at] = number_field(((const uint64_t *)numbers)[at]);
}

static struct field time_field(const struct reduction *reduction, int64_t time) {
  return number_field(gtap_from_signed(time - reduction->source->base_ns));
}

/* Leaves out what only events need. */
static void copy_description(struct reduction *reduction, const struct record *record) {
  struct field fields[CODEC_MAX_FIELDS];
  if (record->type > GTAP_THREAD || record->type == GTAP_STACK || record->type == GTAP_FRAME ||
      record->type == GTAP_SAMPLED_THREAD || record->type == GTAP_LIBRARY ||
      record->type == GTAP_SYMBOL || record->type == GTAP_CODE ||
      (record->type == GTAP_CONSTANT &&
       !slice_equals(record_text(record, CONSTANT_SET), GTAP_STATUS_SET)))
    return;
  record_fields(record, fields);
  if (record->type == GTAP_FUNCTION)
    fields[FUNCTION_PARAMETERS] = text_field(NULL);
  add_record(reduction, record->type, (struct span){record->start, record->duration}, fields,
             CODEC_MAX_FIELDS);
}

static void copy_metadata(struct reduction *reduction) {
  struct reader *reader = reader_create();
  struct record record;
  FOR_EACH (chunk, reduction->source->chunks) {
    if (chunk->header.kind == GTAP_CHUNK_EVENTS)
      continue;
    reader_load(reader, chunk);
    while (reader_next(reader, &record))
      copy_description(reduction, &record);
  }
  reader_destroy(reader);
}

static void add_rows(struct reduction *reduction, const struct index *rows,
                     enum gtap_row_table table) {
  FOR_EACH (entry, rows->entries) {
    const struct row *row = *entry;
    if (row->key.source != reduction->source)
      continue;
    struct field fields[ROW_FIELDS] = {
        [ROW_TABLE] = number_field(table),
        [ROW_NAME] = text_field(row->key.name),
        [ROW_KIND] = number_field(row->kind),
        [ROW_QUEUE] = number_field(row->key.queue),
        [ROW_COUNT] = number_field(row->durations.count),
        [ROW_TOTAL] = number_field(row->durations.total),
        [ROW_MIN] = number_field(row->durations.min),
        [ROW_MAX] = number_field(row->durations.max),
        [ROW_BYTES] = number_field(row->bytes_unknown ? GTAP_UNKNOWN : row->bytes),
        [ROW_ERRORS] = number_field(row->errors),
        [ROW_DEVICE_NS] = number_field(row->inside.device_ns),
        [ROW_REGISTERS] = number_field(row->resources.registers),
        [ROW_SCALAR_REGISTERS] = number_field(row->resources.scalar_registers),
        [ROW_SHARED_BYTES] = number_field(row->resources.shared_bytes),
        [ROW_SCRATCH_BYTES] = number_field(row->resources.scratch_bytes),
        [ROW_WAVE_SIZE] = number_field(row->resources.wave_size),
        [ROW_ACCUMULATORS] = number_field(row->resources.accumulators),
        [ROW_PAIRED_UNITS] = number_field(row->resources.paired_units),
        [ROW_CARVEOUT] = number_field(row->resources.carveout),
        [ROW_UNFINISHED] = number_field(row->unfinished),
    };
    if (row->repeated_ns)
      fields[ROW_REPEATED] = number_field(row->repeated_ns);
    if (row->variant) {
      fields[ROW_PROGRAM] = number_field(row->variant->key.origin.program);
      fields[ROW_OPTIONS] = text_field(row->variant->key.origin.options);
    }
    set_numbers(&fields[ROW_GLOBAL_SIZE], row->key.shape.global, sizeof row->key.shape.global);
    set_numbers(&fields[ROW_LOCAL_SIZE], row->key.shape.local, sizeof row->key.shape.local);
    add_fields(reduction, GTAP_ROW, fields, COUNT_OF(fields));
    FOR_EACH (bucket, row->durations.buckets)
      add_fields(reduction, GTAP_BUCKET,
                 (struct field[]){number_field(bucket->number), number_field(bucket->count)},
                 BUCKET_FIELDS);
  }
}

static void add_collective_row(void *reduction, const struct field *fields, size_t count) {
  add_fields(reduction, GTAP_ROW, fields, count);
}

/* `fields` has those that only some roles use. */
static void add_example(struct reduction *reduction, enum gtap_example_role role,
                        const struct event *call, struct field fields[EXAMPLE_FIELDS]) {
  if (call->source != reduction->source)
    return;
  fields[EXAMPLE_ROLE] = number_field(role);
  fields[EXAMPLE_FUNCTION] =
      number_field(api_function_number(reduction->source->api, call->call.function));
  fields[EXAMPLE_STATUS] = number_field(gtap_from_signed(call->call.status));
  fields[EXAMPLE_THREAD] = number_field(call->thread);
  fields[EXAMPLE_START] = time_field(reduction, call->start);
  add_fields(reduction, GTAP_EXAMPLE, fields, EXAMPLE_FIELDS);
}

static void add_command(struct reduction *reduction, enum gtap_example_role role,
                        const struct kept_command *kept) {
  const struct command *command = &kept->command;
  struct event call = {.start = kept->event.start,
                       .source = kept->event.source,
                       .thread = kept->event.thread,
                       .call = {.function = command->function}};
  add_example(reduction, role, &call,
              (struct field[EXAMPLE_FIELDS]){[EXAMPLE_TEXT] = text_field(command->kernel),
                                             [EXAMPLE_KIND] = number_field(command->kind),
                                             [EXAMPLE_QUEUE] = number_field(command->queue),
                                             [EXAMPLE_BYTES] = number_field(command->bytes)});
}

static void add_examples(struct reduction *reduction) {
  const struct totals *totals = reduction->totals;
  const struct process_totals *left = totals->processes;
  FOR_EACH (entry, totals->failures.entries) {
    const struct failure *failure = *entry;
    add_example(reduction, EXAMPLE_FAILURE, &failure->first,
                (struct field[EXAMPLE_FIELDS]){[EXAMPLE_COUNT] = number_field(failure->count),
                                               [EXAMPLE_LAST_START] =
                                                   time_field(reduction, failure->last.time)});
  }
  FOR_EACH (entry, totals->builds.entries) {
    const struct build *build = *entry;
    add_example(reduction, EXAMPLE_BUILD, &build->first,
                (struct field[EXAMPLE_FIELDS]){[EXAMPLE_COUNT] = number_field(build->count),
                                               [EXAMPLE_TOTAL] = number_field(build->total_ns),
                                               [EXAMPLE_TEXT] = text_field(build->key.options),
                                               [EXAMPLE_LOG] = text_field(build->key.log),
                                               [EXAMPLE_LAST_START] =
                                                   time_field(reduction, build->last.time)});
  }
  for (size_t at = 0; at < left->last_call_count; at++)
    add_example(reduction, EXAMPLE_LAST_CALL, &left->last_calls[at],
                (struct field[EXAMPLE_FIELDS]){0});
  FOR_EACH (call, left->open_calls)
    add_example(reduction, EXAMPLE_OPEN_CALL, call, (struct field[EXAMPLE_FIELDS]){0});
  for (size_t at = 0;
       reduction->source == reduction->source->process->latest && at < left->open_range_count;
       at++) {
    struct field fields[EXAMPLE_FIELDS] = {[EXAMPLE_ROLE] = number_field(EXAMPLE_OPEN_RANGE),
                                           [EXAMPLE_THREAD] =
                                               number_field(left->open_ranges[at].thread),
                                           [EXAMPLE_TEXT] = text_field(left->open_ranges[at].name)};
    add_fields(reduction, GTAP_EXAMPLE, fields, COUNT_OF(fields));
  }
  for (size_t at = 0; at < left->unfinished_kept; at++)
    add_command(reduction, EXAMPLE_UNFINISHED, &left->unfinished[at]);
  if (totals->commands[OUTCOME_BAD_TIMESTAMPS])
    add_command(reduction, EXAMPLE_BAD_TIMESTAMPS, &totals->first_of[OUTCOME_BAD_TIMESTAMPS]);
}

/* A device is named by one of its queues, and only once in a process. */
static void add_busy_times(struct reduction *reduction) {
  MAP_FOR_EACH (entry, &reduction->source->queues) {
    const struct queue *queue = entry->value;
    struct device_totals *use =
        queue->device ? &reduction->totals->devices[queue->device->number] : NULL;
    if (!use || !use->commands)
      continue;
    struct field fields[BUSY_FIELDS] = {[BUSY_QUEUE] = number_field(queue->id),
                                        [BUSY_COMMANDS] = number_field(use->commands),
                                        [BUSY_NS] = number_field(use->busy.ns),
                                        [BUSY_WORK_NS] = number_field(use->work.ns)};
    add_fields(reduction, GTAP_BUSY, fields, COUNT_OF(fields));
    use->commands = 0;
  }
}

static void add_device_peaks(struct reduction *reduction) {
  MAP_FOR_EACH (entry, &reduction->source->devices) {
    const struct device *device = entry->value;
    uint64_t bytes = reduction->totals->devices[device->number].process_peak_bytes;
    struct field fields[BUSY_FIELDS] = {
        [BUSY_DEVICE] = number_field(entry->key), [BUSY_PEAK_BYTES] = number_field(bytes)};
    if (bytes)
      add_fields(reduction, GTAP_BUSY, fields, COUNT_OF(fields));
  }
}

static void add_counts(struct reduction *reduction) {
  const struct totals *totals = reduction->totals;
  const struct process_totals *process = totals->processes;
  struct strings causes = missing_names(reduction->missing);
  OWNED char *missing = listed_names(&causes);
  strings_free(&causes);
  struct field fields[COUNTS_FIELDS] = {
      [COUNTS_MISSING] = text_field(missing),
      [COUNTS_PARTIAL] = number_field(process->is_partial),
      [COUNTS_MISFITS] = number_field(totals->misfits),
      [COUNTS_MATCHED] = number_field(totals->matched),
      [COUNTS_UNMATCHED] = number_field(totals->unmatched),
      [COUNTS_UNFINISHED_WORK] = number_field(process->unfinished_work),
      [COUNTS_ALLOCATIONS] = number_field(process->memory.allocations),
      [COUNTS_ALLOCATED_BYTES] = number_field(process->memory.allocated_bytes),
      [COUNTS_UPLOADS] = number_field(process->memory.uploads),
      [COUNTS_UPLOADED_BYTES] = number_field(process->memory.uploaded_bytes),
      [COUNTS_LARGEST_POOL_BYTES] = number_field(process->memory.largest_pool_bytes),
  };
  if (totals->commands[OUTCOME_TIMED]) {
    fields[COUNTS_FIRST_START] = time_field(reduction, process->active.start);
    fields[COUNTS_LAST_END] = time_field(reduction, process->active.end);
  }
  if (process->last_launch != INT64_MIN)
    fields[COUNTS_LAST_LAUNCH] = time_field(reduction, process->last_launch);
  set_numbers(&fields[COUNTS_COMMANDS], totals->commands, sizeof totals->commands);
  set_numbers(&fields[COUNTS_LAUNCHES], totals->launches, sizeof totals->launches);
  set_numbers(&fields[COUNTS_PEAK_BYTES], process->memory.peak_bytes,
              sizeof process->memory.peak_bytes);
  add_fields(reduction, GTAP_COUNTS, fields, COUNT_OF(fields));
}

/* Those that the walk passed, which a reader of the totals will not meet again. */
static void add_limits(struct reduction *reduction, const uint64_t *passed_before) {
  const struct profile *profile = reduction->source->profile;
  for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
    uint64_t count = profile->limits_passed[limit] - passed_before[limit];
    if (count)
      add_fields(
          reduction, GTAP_LIMIT,
          (struct field[]){text_field(limits_account(profile, limit).name), number_field(count)},
          PASSED_FIELDS);
  }
}

static void add_lines(struct reduction *reduction, const struct lines *lines) {
  FOR_EACH (row, lines->rows.entries) {
    struct field fields[LINE_FIELDS] = {0};
    reduced_line_fields(lines, *row, fields);
    add_fields(reduction, GTAP_LINE, fields, COUNT_OF(fields));
  }
}

static struct reduction *begin_source(const struct source *source) {
  struct reduction *reduction = NEW(struct reduction);
  reduction->source = source;
  reduction->records.items = array_reserve(NULL, &reduction->records.capacity, DECODE_PADDING, 1);
  codec_reset(&reduction->codec, source->header.base_ticks);
  copy_metadata(reduction);
  return reduction;
}

/* It frees the reduction. */
static void write_chunks(struct packer *packer, struct reduction *reduction) {
  const struct source *source = reduction->source;
  struct gtap_header header = source->header;
  APPEND(reduction->chunk_ends, reduction->records.count);
  header.chunks_lost_before_reducing = (uint32_t)source_lost_chunks(source);
  header.reduced_chunks = (uint32_t)reduction->chunk_ends.count;
  header.flags |= GTAP_HEADER_REDUCED;
  packer_write_header(packer, header);

  struct gtap_chunk chunk = {.kind = GTAP_CHUNK_REDUCED,
                             .clock_ticks = header.base_ticks,
                             .clock_ns = header.base_ns,
                             .earliest = header.base_ticks};
  memcpy(chunk.magic, GTAP_CHUNK_MAGIC, sizeof chunk.magic);
  FOR_EACH (original, source->chunks)
    chunk.latest = MAX(chunk.latest, original->header.latest);
  size_t start = 0;
  FOR_EACH (end, reduction->chunk_ends) {
    chunk.committed = (uint32_t)(*end - start);
    packer_write_chunk(packer, chunk, reduction->records.items + start, chunk.committed);
    chunk.sequence++;
    start = *end;
  }
  free(reduction->records.items);
  free(reduction->chunk_ends.items);
  free(reduction);
}

static void write_source(struct packer *packer, const struct analysis *analysis,
                         const struct source *source, const uint64_t *passed_before) {
  const struct totals *totals = &analysis->whole;
  struct reduction *reduction = begin_source(source);
  reduction->totals = totals;
  reduction->missing = analysis->timing.missing[0];
  add_rows(reduction, &totals->kernels, TABLE_COMMANDS);
  add_rows(reduction, &totals->transfers, TABLE_COMMANDS);
  add_rows(reduction, &totals->other_commands, TABLE_COMMANDS);
  add_rows(reduction, &totals->calls, TABLE_CALLS);
  add_rows(reduction, &totals->ranges, TABLE_RANGES);
  reduced_collectives_write(&analysis->collectives.calls, source, add_collective_row, reduction);
  add_examples(reduction);
  add_busy_times(reduction);
  add_device_peaks(reduction);
  if (source == source->process->latest) {
    add_counts(reduction);
    add_lines(reduction, &analysis->lines);
    add_limits(reduction, passed_before);
  }
  write_chunks(packer, reduction);
}

/* The passes keep something for every process, so a query for each of thousands would take their
 * square. For the while, the profile is made to have only some. */
struct narrowing {
  struct profile whole;
  ARRAY(void *) processes;
  struct numbers numbers; /* that they have in the whole */
};

static void narrow(struct narrowing *narrowing, struct profile *profile, struct process *process,
                   bool with_descendants) {
  *narrowing = (struct narrowing){.whole = *profile};
  memset(&profile->sources, 0, sizeof profile->sources);
  APPEND(narrowing->processes, process);
  for (size_t at = 0; at < narrowing->processes.count; at++) {
    process = narrowing->processes.items[at];
    APPEND(narrowing->numbers, process->number);
    process->number = at;
    FOR_EACH (source, process->sources)
      APPEND(profile->sources, (struct source *)*source);
    for (process = process->first_child; process && with_descendants;
         process = process->next_sibling)
      APPEND(narrowing->processes, process);
  }
  profile->processes.entries.items = narrowing->processes.items;
  profile->processes.entries.count = narrowing->processes.count;
}

static void widen(struct narrowing *narrowing, struct profile *profile) {
  for (size_t at = 0; at < narrowing->processes.count; at++)
    ((struct process *)narrowing->processes.items[at])->number = narrowing->numbers.items[at];
  free(profile->sources.items);
  free(narrowing->processes.items);
  free(narrowing->numbers.items);
  profile->sources = narrowing->whole.sources;
  profile->processes = narrowing->whole.processes;
}

static void analyse(struct analysis *analysis, struct profile *profile, const struct query *query) {
  struct walk walk = {.profile = profile, .query = query};
  analysis_begin(analysis, &walk);
  walk_run(&walk);
  analysis_end(analysis);
}

/* A range's device time includes what child processes did for it. */
static void add_work_of_children(const struct analysis *alone, struct process *process) {
  struct profile *profile = alone->profile;
  struct narrowing narrowing;
  struct analysis family;
  narrow(&narrowing, profile, process, true);
  analyse(&family, profile, alone->query);
  FOR_EACH (entry, alone->whole.ranges.entries) {
    struct row *row = *entry;
    row->inside =
        totals_row(&family.whole, &family.whole.ranges, row->key.source, row->key.name)->inside;
  }
  analysis_free(&family);
  widen(&narrowing, profile);
  /* The children count their own. */
  memcpy(profile->limits_passed, narrowing.whole.limits_passed, sizeof profile->limits_passed);
}

static void write_process(struct packer *packer, struct profile *profile, struct process *process) {
  struct query query = QUERY_ALL;
  query.grouping = BY_SOURCE;
  struct narrowing narrowing;
  struct analysis analysis;
  narrow(&narrowing, profile, process, false);
  analyse(&analysis, profile, &query);
  if (process->first_child && analysis.whole.ranges.entries.count)
    add_work_of_children(&analysis, process);
  FOR_EACH (source, profile->sources)
    write_source(packer, &analysis, *source, narrowing.whole.limits_passed);
  analysis_free(&analysis);
  widen(&narrowing, profile);
}

void reduced_write(struct packer *packer, struct profile *profile, struct source *source) {
  if (!source->process)
    write_chunks(packer, begin_source(source));
  else if (source == source->process->latest)
    write_process(packer, profile, source->process);
}
