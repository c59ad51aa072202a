#include "analysis/totals/reduced.h"

#include "merge/read/reader.h"
#include "merge/timeline.h"

struct reading {
  struct totals *totals;
  struct profile *profile;
  const struct source *source;
  struct row *row; /* that the next buckets belong to */
  struct record record;
};

static const char *text_of(struct reading *reading, size_t field) {
  return intern_field(&reading->profile->strings, &reading->record, field);
}

static int64_t time_of(const struct reading *reading, size_t field) {
  return reading->source->base_ns +
         timeline_clamp((double)gtap_to_signed(reading->record.fields[field]));
}

static struct command_event command_of(struct reading *reading, size_t name, size_t kind,
                                       size_t queue) {
  const uint64_t *fields = reading->record.fields;
  struct command_event command = {.source = reading->source,
                                  .kind = command_kind_of(fields[kind]),
                                  .queue = fields[queue],
                                  .device = source_queue_device(reading->source, fields[queue])};
  if (command.kind == GTAP_KIND_KERNEL)
    command.kernel = or_unknown(text_of(reading, name));
  return command;
}

static void take_row(struct reading *reading) {
  const uint64_t *fields = reading->record.fields;
  struct totals *totals = reading->totals;
  struct command_event command = command_of(reading, ROW_NAME, ROW_KIND, ROW_QUEUE);
  const char *name = or_unknown(text_of(reading, ROW_NAME));
  memcpy(&command.shape, &fields[ROW_GLOBAL_SIZE], sizeof command.shape);
  memcpy(&command.resources, &fields[ROW_REGISTERS], sizeof command.resources);
  command.bytes = fields[ROW_BYTES];
  reading->row = NULL;
  if (!fields[ROW_COUNT] || fields[ROW_COUNT] > (uint64_t)TIMELINE_LIMIT ||
      fields[ROW_TABLE] > TABLE_RANGES)
    return;
  struct row *row = reading->row =
      fields[ROW_TABLE] == TABLE_COMMANDS
          ? totals_take_command(totals, &command, fields[ROW_COUNT], fields[ROW_TOTAL])
          : totals_row(totals, fields[ROW_TABLE] == TABLE_CALLS ? &totals->calls : &totals->ranges,
                       reading->source, name);
  durations_absorb(&row->durations, &(struct durations){fields[ROW_COUNT], fields[ROW_TOTAL],
                                                        fields[ROW_MIN], .max = fields[ROW_MAX]});
  row->errors += fields[ROW_ERRORS];
  row->device_ns += fields[ROW_DEVICE_NS];
}

static void take_command_example(struct reading *reading, const struct call_event *call) {
  struct totals *totals = reading->totals;
  struct process_totals *process = &totals->processes[reading->source->process->number];
  struct command_event command = command_of(reading, EXAMPLE_TEXT, EXAMPLE_KIND, EXAMPLE_QUEUE);
  command.function = call->function;
  command.thread = call->origin.thread;
  command.time.enqueued = call->origin.start;
  command.bytes = reading->record.fields[EXAMPLE_BYTES];
  if (reading->record.fields[EXAMPLE_ROLE] == EXAMPLE_BAD_TIMESTAMPS)
    totals->first_of[OUTCOME_BAD_TIMESTAMPS] = command;
  else if (process->unfinished_kept < REMEMBERED)
    process->unfinished[process->unfinished_kept++] = command;
}

static void take_example(struct reading *reading) {
  const uint64_t *fields = reading->record.fields;
  const struct source *source = reading->source;
  struct process_totals *process = &reading->totals->processes[source->process->number];
  struct call_event call = {{source, fields[EXAMPLE_THREAD], time_of(reading, EXAMPLE_START), 0},
                            api_function(source->api, fields[EXAMPLE_FUNCTION]),
                            .status = gtap_to_signed(fields[EXAMPLE_STATUS])};
  struct build_key build = {source->api, call.function, call.status, text_of(reading, EXAMPLE_TEXT),
                            text_of(reading, EXAMPLE_LOG)};
  if (fields[EXAMPLE_ROLE] == EXAMPLE_FAILURE)
    totals_add_failures(reading->totals, &call, fields[EXAMPLE_COUNT]);
  else if (fields[EXAMPLE_ROLE] == EXAMPLE_BUILD)
    totals_add_builds(reading->totals, &(struct build){build, fields[EXAMPLE_COUNT],
                                                       fields[EXAMPLE_TOTAL], call.origin});
  else if (fields[EXAMPLE_ROLE] == EXAMPLE_LAST_CALL)
    totals_remember_if_late(process, &call);
  else if (fields[EXAMPLE_ROLE] == EXAMPLE_OPEN_CALL)
    APPEND(process->open_calls, call);
  else if (fields[EXAMPLE_ROLE] <= EXAMPLE_BAD_TIMESTAMPS)
    take_command_example(reading, &call);
}

/* The union of two processes' work cannot be had from their totals. */
static void take_busy_time(const struct reading *reading) {
  const uint64_t *fields = reading->record.fields;
  const struct device *device = source_queue_device(reading->source, fields[BUSY_QUEUE]);
  if (!device)
    return;
  struct device_totals *use = &reading->totals->devices[device->number];
  use->busy.covered = use->commands ? GTAP_UNKNOWN : fields[BUSY_NS];
  use->commands += fields[BUSY_COMMANDS];
}

static void take_counts(const struct reading *reading) {
  const uint64_t *fields = reading->record.fields;
  struct totals *totals = reading->totals;
  struct process_totals *process = &totals->processes[reading->source->process->number];
  for (size_t outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
    totals->commands[outcome] += fields[COUNTS_COMMANDS + outcome];
    totals->submitted += fields[COUNTS_COMMANDS + outcome];
    totals->launches[outcome] += fields[COUNTS_LAUNCHES + outcome];
  }
  totals->misfits += fields[COUNTS_MISFITS];
  totals->matched += fields[COUNTS_MATCHED];
  totals->unmatched += fields[COUNTS_UNMATCHED];
  if (fields[COUNTS_COMMANDS + OUTCOME_TIMED]) {
    totals->active.start = MIN(totals->active.start, time_of(reading, COUNTS_FIRST_START));
    totals->active.end = MAX(totals->active.end, time_of(reading, COUNTS_LAST_END));
  }
  process->unfinished_count += fields[COUNTS_COMMANDS + OUTCOME_UNFINISHED];
  process->unfinished_work += fields[COUNTS_UNFINISHED_WORK];
  process->allocations += fields[COUNTS_ALLOCATIONS];
  process->allocated_bytes += fields[COUNTS_ALLOCATED_BYTES];
  memcpy(process->peak_bytes, &fields[COUNTS_PEAK_BYTES], sizeof process->peak_bytes);
}

static void take_record(struct reading *reading) {
  const uint64_t *fields = reading->record.fields;
  uint32_t type = reading->record.type;
  if (type == GTAP_ROW)
    take_row(reading);
  else if (type == GTAP_BUCKET && reading->row && fields[BUCKET_NUMBER] < BUCKET_LIMIT)
    durations_fill_bucket(&reading->row->durations,
                          (struct bucket){(uint32_t)fields[BUCKET_NUMBER], fields[BUCKET_COUNT]});
  else if (type == GTAP_EXAMPLE)
    take_example(reading);
  else if (type == GTAP_BUSY)
    take_busy_time(reading);
  else if (type == GTAP_COUNTS)
    take_counts(reading);
}

void reduced_read(struct totals *totals, struct profile *profile, struct source *source) {
  if (source->left_out)
    return;
  struct reading reading = {.totals = totals, .profile = profile, .source = source};
  struct reader *reader = reader_create();
  FOR_EACH (chunk, source->chunks) {
    reading.row = NULL;
    reader_load(reader, chunk);
    while (reader_next(reader, &reading.record))
      take_record(&reading);
  }
  reader_destroy(reader);
}
