#include "report/export/rows.h"

#include "analysis/throttling.h"
#include "base/os/streams.h"
#include "merge/stacks.h"
#include "report/export/arguments.h"

#include <inttypes.h>

#define NUMBER(name)                                                                               \
  { name, "INTEGER", false }
#define WORD(name)                                                                                 \
  { name, "TEXT", true }

const struct column_spec column_specs[COLUMN_COUNT] = {
    [COLUMN_NAME] = WORD("name"),
    [COLUMN_START] = NUMBER("start_ns"),
    [COLUMN_END] = NUMBER("end_ns"),
    [COLUMN_DURATION] = NUMBER("duration_ns"),
    [COLUMN_KIND] = WORD("kind"),
    [COLUMN_PROCESS] = NUMBER("process"),
    [COLUMN_HOST] = WORD("host"),
    [COLUMN_PID] = NUMBER("pid"),
    [COLUMN_RANK] = NUMBER("rank"),
    [COLUMN_THREAD] = NUMBER("thread"),
    [COLUMN_BACKEND] = WORD("backend"),
    [COLUMN_ID] = NUMBER("id"),
    [COLUMN_DEVICE] = WORD("device"),
    [COLUMN_DEVICE_ID] = NUMBER("device_id"),
    [COLUMN_QUEUE] = NUMBER("queue"),
    [COLUMN_CALL] = WORD("call"),
    [COLUMN_CALL_START] = NUMBER("call_start_ns"),
    [COLUMN_WAITED] = NUMBER("waited_ns"),
    [COLUMN_MISFIT] = NUMBER("misfit"),
    [COLUMN_OUTCOME] = WORD("outcome"),
    [COLUMN_STATUS] = WORD("status"),
    [COLUMN_FAILED] = NUMBER("failed"),
    [COLUMN_BYTES] = NUMBER("bytes"),
    [COLUMN_GLOBAL_SIZE] = WORD("global_size"),
    [COLUMN_LOCAL_SIZE] = WORD("local_size"),
    [COLUMN_REGISTERS] = NUMBER("registers"),
    [COLUMN_SCALAR_REGISTERS] = NUMBER("scalar_registers"),
    [COLUMN_SHARED_BYTES] = NUMBER("shared_bytes"),
    [COLUMN_SCRATCH_BYTES] = NUMBER("scratch_bytes"),
    [COLUMN_SITE] = WORD("site"),
    [COLUMN_STACK] = NUMBER("stack"),
    [COLUMN_ARGUMENTS] = {"arguments", "TEXT", false},
    [COLUMN_OPTIONS] = {"options", "TEXT", false},
    [COLUMN_LOG] = {"log", "TEXT", false},
    [COLUMN_SPACE] = WORD("space"),
    [COLUMN_HANDLE] = {"handle", "TEXT", false},
    [COLUMN_IN_USE] = NUMBER("in_use_bytes"),
    [COLUMN_VALUE] = {"value", "REAL", false},
    [COLUMN_UNIT] = WORD("unit"),
    [COLUMN_RECORDED_ID] = NUMBER("recorded_id"),
    [COLUMN_SIGNAL] = {"signal", "TEXT", false},
    [COLUMN_PAYLOAD] = {"payload", "", false}, /* a number or a text, as it comes */
    [COLUMN_CATEGORY] = WORD("category"),
    [COLUMN_CATEGORY_ID] = NUMBER("category_id"),
    [COLUMN_COLOR] = WORD("color"),
    [COLUMN_PROGRAM] = {"program", "TEXT", false},
    [COLUMN_BUILD_OPTIONS] = WORD("build_options"),
    [COLUMN_UPLOADED] = NUMBER("uploaded_bytes"),
    [COLUMN_FILE] = WORD("site_file"),
    [COLUMN_LINE] = NUMBER("site_line"),
    [COLUMN_STATE] = WORD("state"),
    [COLUMN_ROLE] = WORD("role"),
    [COLUMN_UNSEEN] = WORD("unseen"),
    [COLUMN_CLOCK] = NUMBER("clock_mhz"),
    [COLUMN_MAX_CLOCK] = NUMBER("max_clock_mhz"),
    [COLUMN_MEMORY_CLOCK] = NUMBER("memory_clock_mhz"),
    [COLUMN_POWER] = {"power_watts", "REAL", false},
    [COLUMN_POWER_LIMIT] = {"power_limit_watts", "REAL", false},
    [COLUMN_TEMPERATURE] = NUMBER("temperature_celsius"),
    [COLUMN_CLOCK_REASONS] = WORD("clock_reasons"),
    [COLUMN_THROTTLED_BY] = WORD("throttled_by"),
    [COLUMN_COPIES] = NUMBER("copies"),
    [COLUMN_CAPTURED_IN] = WORD("captured_in"),
    [COLUMN_POOL_BYTES] = NUMBER("pool_bytes"),
    [COLUMN_STEP] = NUMBER("step"),
    [COLUMN_RANGE] = WORD("range"),
    [COLUMN_EVENT_ID] = NUMBER("id"),
    [COLUMN_KERNEL] = WORD("name"),
    [COLUMN_QUEUED] = NUMBER("queued_ns"),
    [COLUMN_SUBMITTED] = NUMBER("submitted_ns"),
    [COLUMN_IS_MISFIT] = NUMBER("misfit"),
    [COLUMN_REASON] = WORD("reason"),
    [COLUMN_UNFINISHED] = NUMBER("unfinished"),
};

#define HAS(column) ((column_set)1 << COLUMN_##column)
#define FROM_TO(first, last) (2 * HAS(last) - HAS(first))
#define WHO FROM_TO(PROCESS, BACKEND)
#define SPAN (FROM_TO(NAME, DURATION) | WHO)
#define PLACE (FROM_TO(SITE, STACK) | FROM_TO(FILE, LINE))
#define SCOPE FROM_TO(STEP, RANGE)
#define SUBMISSION (FROM_TO(ID, CALL_START) | PLACE | SCOPE | FROM_TO(RECORDED_ID, SIGNAL))
#define EXECUTION (SPAN | SUBMISSION | HAS(WAITED) | HAS(MISFIT) | HAS(CAPTURED_IN))
#define LAUNCH (FROM_TO(GLOBAL_SIZE, SCRATCH_BYTES) | FROM_TO(PROGRAM, BUILD_OPTIONS))

const struct table_spec table_specs[EVENT_TABLE_COUNT] = {
    [IN_KERNELS] = {"kernels", EXECUTION | LAUNCH},
    [IN_TRANSFERS] = {"transfers", EXECUTION | HAS(KIND) | HAS(BYTES) | HAS(COPIES)},
    [IN_OTHER_COMMANDS] = {"other_commands", EXECUTION | HAS(KIND)},
    [IN_UNTIMED_COMMANDS] = {"untimed_commands", HAS(NAME) | HAS(KIND) | WHO | SUBMISSION | LAUNCH |
                                                     HAS(OUTCOME) | HAS(STATUS) | HAS(BYTES)},
    [IN_CALLS] = {"calls", SPAN | HAS(STATUS) | HAS(FAILED) | HAS(ARGUMENTS) | SCOPE},
    [IN_UNFINISHED_CALLS] = {"unfinished_calls", HAS(NAME) | HAS(START) | WHO},
    [IN_RANGES] = {"ranges", SPAN | HAS(KIND) | HAS(OUTCOME) | FROM_TO(PAYLOAD, COLOR)},
    [IN_BUILDS] = {"builds", SPAN | HAS(STATUS) | HAS(FAILED) | HAS(OPTIONS) | HAS(LOG) | PLACE},
    [IN_ALLOCATIONS] = {"allocations", HAS(START) | HAS(KIND) | WHO | HAS(BYTES) |
                                           FROM_TO(SPACE, IN_USE) | HAS(DEVICE_ID) | HAS(UPLOADED) |
                                           HAS(POOL_BYTES) | PLACE},
    [IN_COUNTERS] = {"counters", HAS(NAME) | HAS(ID) | HAS(VALUE) | HAS(UNIT)},
    [IN_NOT_RECORDED] = {"not_recorded", SPAN | HAS(OUTCOME)},
    [IN_OTHER_EVENTS] = {"other_events", SPAN | HAS(ARGUMENTS)},
    [IN_WAITS] = {"waits", FROM_TO(START, DURATION) | WHO | PLACE | SCOPE},
    [IN_SAMPLES] = {"samples", SPAN | PLACE | FROM_TO(STATE, UNSEEN)},
    [IN_DEVICE_STATES] = {"device_states", FROM_TO(START, DURATION) | HAS(HOST) |
                                               FROM_TO(DEVICE, DEVICE_ID) |
                                               FROM_TO(CLOCK, THROTTLED_BY)},
};

static struct value *clear_row(struct event_row *row, enum event_table table) {
  row->table = table;
  return memset(row->cells, 0, sizeof row->cells);
}

static struct value *begin_row(struct event_row *row, enum event_table table,
                               const struct event *event) {
  const struct source *source = event->source;
  struct value *cells = clear_row(row, table);
  if (table_specs[table].columns & HAS(START))
    cells[COLUMN_START] = signed_value(event->start);
  if (table_specs[table].columns & HAS(END)) {
    cells[COLUMN_END] = signed_value(event->end);
    cells[COLUMN_DURATION] = unsigned_value(event_ns(event));
  }
  cells[COLUMN_PROCESS] = unsigned_value(source->process->number);
  cells[COLUMN_HOST] = text_value(source->host);
  cells[COLUMN_PID] = unsigned_value(source->header.pid);
  cells[COLUMN_RANK] = unsigned_value(source->rank);
  cells[COLUMN_THREAD] = unsigned_value(event->thread);
  cells[COLUMN_BACKEND] = text_value(source->collector);
  return cells;
}

static const struct numbered_stack *numbered(struct event_row *row, const struct stack *stack) {
  struct numbered_stack *known = index_entry(&row->stacks, &stack, sizeof stack, sizeof *known);
  if (!known->number) {
    OWNED char *site = describe_site(row->profile, stack);
    known->number = row->stacks.entries.count;
    known->site = site ? intern(&row->profile->strings, site) : NULL;
  }
  return known;
}

const char *row_site(struct event_row *row, const struct stack *stack,
                     const struct own_line *line) {
  if (!line || stack_owner(row->profile, stack)->line)
    return stack ? numbered(row, stack)->site : NULL;
  const char *site = map_get(&row->sites, (uintptr_t)line);
  if (!site) {
    OWNED char *text = describe_frame(&line->frame);
    site = intern(&row->profile->strings, text);
    map_put(&row->sites, (uintptr_t)line, (void *)site);
  }
  return site;
}

static void set_place(struct event_row *row, const struct stack *stack,
                      const struct own_line *line) {
  if (!stack)
    return;
  row->cells[COLUMN_SITE] = text_value(row_site(row, stack, line));
  row->cells[COLUMN_STACK] = unsigned_value(numbered(row, stack)->number);
  if (line && line->key.file) {
    row->cells[COLUMN_FILE] = text_value(line->key.file);
    row->cells[COLUMN_LINE] = unsigned_value(line->key.line);
  }
}

static void set_place_of_call(struct event_row *row, const struct event *event) {
  if (row->profile)
    set_place(row, event_stack(event), lines_line_of_call(&row->lines, event));
}

static struct value named_status(const struct source *source, const struct function *function,
                                 int64_t status, struct text *buffer) {
  const char *name = api_status_name(source->api, function, status);
  if (name)
    return text_value(name);
  buffer->length = 0;
  text_add(buffer, "%" PRId64, status);
  return text_value(buffer->bytes);
}

struct value status_value(const struct event *call, struct text *buffer) {
  if (call->call.status_unknown)
    return text_value(NULL);
  return named_status(call->source, call->call.function, call->call.status, buffer);
}

static void set_call(struct event_row *row, enum event_table table, const struct event *call) {
  struct value *cells = begin_row(row, table, call);
  cells[COLUMN_NAME] = text_value(call->call.function->name);
  if (!(table_specs[table].columns & HAS(STATUS)))
    return;
  cells[COLUMN_STATUS] = status_value(call, &row->status);
  if (!call->call.status_unknown)
    cells[COLUMN_FAILED] = unsigned_value(call->call.status != 0);
}

static void set_build(struct event_row *row, const struct event *build) {
  set_call(row, IN_BUILDS, build);
  row->cells[COLUMN_OPTIONS] = text_value(event_text(build, BUILD_TEXT_OPTIONS));
  row->cells[COLUMN_LOG] = text_value(event_text(build, BUILD_TEXT_LOG));
  set_place_of_call(row, build);
}

static void set_if_unfinished(struct value *cells, const struct event *event) {
  if (event->outcome != OUTCOME_UNFINISHED)
    return;
  cells[COLUMN_OUTCOME] = text_value(outcome_names[OUTCOME_UNFINISHED]);
  cells[COLUMN_UNFINISHED] = bool_value(true);
}

static void set_range(struct event_row *row, const struct event *range) {
  static const char *const kinds[] = {
      [GTAP_RANGE_MARK] = "mark", [GTAP_RANGE_NESTED] = "nested", [GTAP_RANGE_FREE] = "free"};
  struct value *cells = begin_row(row, IN_RANGES, range);
  cells[COLUMN_NAME] = text_value(event_text(range, 0));
  cells[COLUMN_KIND] = text_value(kinds[range->range.kind]);
  set_if_unfinished(cells, range);
  annotations_read(&row->annotations, range);
  cells[COLUMN_CATEGORY] = row->annotations.category;
  cells[COLUMN_CATEGORY_ID] = row->annotations.category_id;
  cells[COLUMN_COLOR] = row->annotations.color;
}

static void set_omission(struct event_row *row, const struct event *omission) {
  struct value *cells = begin_row(row, IN_NOT_RECORDED, omission);
  cells[COLUMN_NAME] = cells[COLUMN_REASON] = text_value(omission_names[omission->range.reason]);
  set_if_unfinished(cells, omission);
}

static void set_allocation(struct event_row *row, const struct event *event) {
  struct value *cells = begin_row(row, IN_ALLOCATIONS, event);
  cells[COLUMN_KIND] = text_value(event->allocation.freed ? "free" : "allocation");
  cells[COLUMN_SPACE] = text_value(memory_space_names[event->allocation.space]);
  cells[COLUMN_HANDLE] = number_value(VALUE_HEX, event->allocation.handle);
  cells[COLUMN_BYTES] = unsigned_value(event->allocation.bytes);
  cells[COLUMN_IN_USE] = unsigned_value(event->allocation.in_use);
  const struct device *device = allocation_device(event);
  cells[COLUMN_DEVICE_ID] = unsigned_value(device ? device->number : GTAP_UNKNOWN);
  cells[COLUMN_UPLOADED] = unsigned_value(event->allocation.uploaded);
  if (allocation_pool_bytes(event) != GTAP_UNKNOWN)
    cells[COLUMN_POOL_BYTES] = unsigned_value(allocation_pool_bytes(event));
  set_place_of_call(row, event);
}

static void set_kernel(struct value *cells, const struct command *command) {
  cells[COLUMN_KERNEL] = text_value(command->kernel);
  cells[COLUMN_GLOBAL_SIZE] = sizes_value(command->shape.global);
  cells[COLUMN_LOCAL_SIZE] = sizes_value(command->shape.local);
  cells[COLUMN_REGISTERS] = unsigned_value(command->resources.registers);
  cells[COLUMN_SCALAR_REGISTERS] = unsigned_value(command->resources.scalar_registers);
  cells[COLUMN_SHARED_BYTES] = unsigned_value(command->resources.shared_bytes);
  cells[COLUMN_SCRATCH_BYTES] = unsigned_value(command->resources.scratch_bytes);
  cells[COLUMN_PROGRAM] = number_value(VALUE_HEX, command->origin.program);
  cells[COLUMN_BUILD_OPTIONS] = text_value(command->origin.options);
}

/* One of the device's earlier stamps, kept between the enqueue and the start. */
static struct value stamp_value(const struct event *event, int64_t before_start) {
  if (before_start < 0)
    return text_value(NULL);
  return signed_value(MAX(event->start - before_start, event->execution.enqueued));
}

static void set_times(struct value *cells, const struct event *event) {
  bool has_call = event->command->function != &undescribed_function;
  cells[COLUMN_WAITED] =
      has_call ? signed_value(event->start - event->execution.enqueued) : text_value(NULL);
  cells[COLUMN_QUEUED] = stamp_value(event, event->execution.since_queued);
  cells[COLUMN_SUBMITTED] = stamp_value(event, event->execution.since_submitted);
  cells[COLUMN_MISFIT] = unsigned_value(event->misfit);
  cells[COLUMN_IS_MISFIT] = bool_value(event->misfit);
}

static enum event_table table_of(const struct event *event) {
  if (event->outcome != OUTCOME_TIMED)
    return IN_UNTIMED_COMMANDS;
  if (event->command->kernel)
    return IN_KERNELS;
  return gtap_is_transfer(event->command->kind) ? IN_TRANSFERS : IN_OTHER_COMMANDS;
}

/* Only a timed command came before, as a launch. */
static const struct own_line *line_of_command(struct event_row *row, const struct event *event) {
  return event->outcome == OUTCOME_TIMED ? lines_line_of(&row->lines, event)
                                         : lines_line_of_call(&row->lines, event);
}

static void set_command(struct event_row *row, const struct event *event) {
  const struct command *command = event->command;
  struct value *cells = begin_row(row, table_of(event), event);
  cells[COLUMN_NAME] = text_value(command->name);
  cells[COLUMN_KIND] = text_value(command_kind_names[command->kind]);
  cells[COLUMN_ID] = unsigned_value(event->execution.number);
  cells[COLUMN_RECORDED_ID] = cells[COLUMN_EVENT_ID] = unsigned_value(event->execution.id);
  cells[COLUMN_QUEUE] = unsigned_value(command->queue);
  cells[COLUMN_CALL] = text_value(command->function->name);
  cells[COLUMN_CALL_START] = signed_value(event->execution.enqueued);
  cells[COLUMN_OUTCOME] = text_value(outcome_names[event->outcome]);
  cells[COLUMN_DEVICE] = text_value(command->device ? command->device->name : NULL);
  cells[COLUMN_DEVICE_ID] =
      unsigned_value(command->device ? command->device->number : GTAP_UNKNOWN);
  if (event->execution.signal != GTAP_UNKNOWN)
    cells[COLUMN_SIGNAL] = number_value(VALUE_HEX, event->execution.signal);
  if (event->outcome == OUTCOME_TIMED)
    set_times(cells, event);
  if (event->outcome == OUTCOME_FAILED)
    cells[COLUMN_STATUS] =
        named_status(event->source, command->function, command->status, &row->status);
  if (gtap_is_transfer(command->kind))
    cells[COLUMN_BYTES] = unsigned_value(command->bytes);
  if (command->copies)
    cells[COLUMN_COPIES] = unsigned_value(command->copies);
  if (command->captured_in && event->outcome == OUTCOME_TIMED)
    cells[COLUMN_CAPTURED_IN] = text_value(command->captured_in->key.function);
  if (command->kernel)
    set_kernel(cells, command);
  if (command->stack && row->profile)
    set_place(row, command->stack, line_of_command(row, event));
}

static struct value watts_value(uint64_t milliwatts) {
  if (milliwatts == GTAP_UNKNOWN)
    return (struct value){.type = VALUE_UNKNOWN};
  return (struct value){VALUE_REAL, .real = (double)milliwatts / MILLIWATTS_PER_WATT};
}

static struct value reasons_value(const uint64_t *fields, struct text *buffer) {
  if (fields[DEVICE_STATE_REASONS] == GTAP_UNKNOWN)
    return text_value(NULL);
  buffer->length = 0;
  for (enum gtap_clock_reason reason = 0; reason < GTAP_CLOCK_REASON_COUNT; reason++) {
    if (!has_clock_reason(fields, reason))
      continue;
    text_separate(buffer, " ");
    text_add(buffer, "%s", clock_reason_names[reason]);
  }
  return text_value(buffer->length ? buffer->bytes : "none");
}

static struct value cause_value(const uint64_t *fields) {
  if (!throttling_is_known(fields))
    return text_value(NULL);
  enum gtap_clock_reason cause = throttling_cause(fields);
  return text_value(cause == NOT_THROTTLED ? "none" : clock_reason_names[cause]);
}

static void set_device_state(struct event_row *row, const struct event *event) {
  const struct device *device = event->device_state.device;
  uint64_t fields[DEVICE_STATE_FIELDS];
  device_state_fields(event, fields);
  struct value *cells = clear_row(row, IN_DEVICE_STATES);
  cells[COLUMN_START] = signed_value(event->start);
  cells[COLUMN_END] = signed_value(event->end);
  cells[COLUMN_DURATION] = unsigned_value(event_ns(event));
  cells[COLUMN_PROCESS] = cells[COLUMN_PID] = cells[COLUMN_THREAD] = unsigned_value(GTAP_UNKNOWN);
  cells[COLUMN_HOST] = text_value(device->host);
  cells[COLUMN_DEVICE] = text_value(device->name);
  cells[COLUMN_DEVICE_ID] = unsigned_value(device->number);
  cells[COLUMN_CLOCK] = unsigned_value(fields[DEVICE_STATE_CLOCK]);
  cells[COLUMN_MAX_CLOCK] = unsigned_value(fields[DEVICE_STATE_MAX_CLOCK]);
  cells[COLUMN_MEMORY_CLOCK] = unsigned_value(fields[DEVICE_STATE_MEMORY_CLOCK]);
  cells[COLUMN_POWER] = watts_value(fields[DEVICE_STATE_POWER]);
  cells[COLUMN_POWER_LIMIT] = watts_value(fields[DEVICE_STATE_POWER_LIMIT]);
  cells[COLUMN_TEMPERATURE] = unsigned_value(fields[DEVICE_STATE_TEMPERATURE]);
  cells[COLUMN_CLOCK_REASONS] = reasons_value(fields, &row->reasons);
  cells[COLUMN_THROTTLED_BY] = cause_value(fields);
}

void row_set(struct event_row *row, const struct event *event) {
  switch ((enum event_kind)event->kind) {
  case EVENT_NOT_RECORDED:
    set_omission(row, event);
    break;
  case EVENT_RANGE:
    set_range(row, event);
    break;
  case EVENT_OPEN_CALL:
    set_call(row, IN_UNFINISHED_CALLS, event);
    break;
  case EVENT_CALL:
    set_call(row, IN_CALLS, event);
    break;
  case EVENT_BUILD:
    set_build(row, event);
    break;
  case EVENT_ALLOCATION:
    set_allocation(row, event);
    break;
  case EVENT_PLAIN:
    set_call(row, IN_OTHER_EVENTS, event);
    set_place_of_call(row, event);
    break;
  case EVENT_DEVICE_STATE:
    set_device_state(row, event);
    break;
  default:
    set_command(row, event);
  }
}

void row_free(struct event_row *row) {
  free(row->status.bytes);
  free(row->reasons.bytes);
  annotations_free(&row->annotations);
  index_free(&row->stacks);
  map_free(&row->sites);
  lines_free(&row->lines);
}

struct pass pass_over_rows(void *state, void (*take)(void *state, const struct event *event)) {
  struct pass pass = {.state = state, .take[EVENT_DEVICE_STATE] = take};
  for (enum event_kind kind = 0; kind <= EVENT_COMMAND; kind++)
    pass.take[kind] = kind == EVENT_LAUNCH ? NULL : take;
  return pass;
}

struct row_walk {
  struct event_row *row;
  void (*take)(void *context, const struct event_row *row);
  void *context;
  struct step_numbers *steps;
  struct named_range range;
  struct memory_stream json;
};

static struct value written_json(struct row_walk *walk) {
  size_t length = 0;
  char *text = must(os_take_memory_stream(&walk->json, &length));
  text[length - strlen("\n")] = '\0';
  return text_value(text);
}

static struct value arguments_as_json(struct row_walk *walk, const struct event *call) {
  write_arguments(&(struct json){.out = walk->json.file}, NULL, call);
  return written_json(walk);
}

/* A single value is itself, and more are JSON. */
static struct value payload_cell(struct row_walk *walk, const struct annotations *annotations) {
  const struct member *first = annotations->payload.items;
  if (annotations->payload.count == 1 && !first->is_list && !payload_member_name(first))
    return *first->values;
  write_payload(&(struct json){.out = walk->json.file}, NULL, annotations);
  return written_json(walk);
}

static void take_readings(const struct row_walk *walk, const struct event *event) {
  for (size_t at = 0; at < event->command->reading_count; at++) {
    const struct counter_reading *reading = &command_readings(event->command)[at];
    struct value *cells = clear_row(walk->row, IN_COUNTERS);
    cells[COLUMN_NAME] = text_value(reading->counter->name);
    cells[COLUMN_ID] = unsigned_value(event->execution.number);
    cells[COLUMN_VALUE] = (struct value){VALUE_REAL, .real = reading->value};
    cells[COLUMN_UNIT] = text_value(reading->counter->unit);
    walk->take(walk->context, walk->row);
  }
}

static void set_scope(const struct row_walk *walk, const struct event *event) {
  int64_t time = event->kind == EVENT_COMMAND ? event->execution.enqueued : event->start;
  walk->row->cells[COLUMN_STEP] =
      unsigned_value(step_number_at(walk->steps, event->source->process, time));
  walk->row->cells[COLUMN_RANGE] = text_value(walk->range.name);
}

static void take_event(void *state, const struct event *event) {
  struct row_walk *walk = state;
  row_set(walk->row, event);
  if (table_specs[walk->row->table].columns & SCOPE)
    set_scope(walk, event);
  if (table_specs[walk->row->table].columns & HAS(ARGUMENTS))
    walk->row->cells[COLUMN_ARGUMENTS] = arguments_as_json(walk, event);
  if (event->kind == EVENT_RANGE && walk->row->annotations.payload.count)
    walk->row->cells[COLUMN_PAYLOAD] = payload_cell(walk, &walk->row->annotations);
  walk->take(walk->context, walk->row);
  if (event->kind == EVENT_COMMAND)
    take_readings(walk, event);
}

static void take_wait(void *state, const struct event *wait, const struct own_line *line) {
  struct row_walk *walk = state;
  begin_row(walk->row, IN_WAITS, wait);
  set_place(walk->row, wait->call.stack, line);
  set_scope(walk, wait);
  walk->take(walk->context, walk->row);
}

static void take_sample(void *state, const struct event *sample, const struct sample_use *use) {
  static const char *const roles[ROLE_COUNT] = {"host", "background", "device_wait", "runtime",
                                                "other"};
  struct row_walk *walk = state;
  const struct sampled_process *sampled = sample->sample.thread->key.process;
  struct value *cells = clear_row(walk->row, IN_SAMPLES);
  cells[COLUMN_NAME] = text_value(sample->sample.thread->name);
  cells[COLUMN_START] = signed_value(use->span.start);
  cells[COLUMN_END] = signed_value(use->span.end);
  cells[COLUMN_DURATION] = signed_value(use->span.end - use->span.start);
  cells[COLUMN_PROCESS] =
      unsigned_value(sampled->process ? sampled->process->number : GTAP_UNKNOWN);
  cells[COLUMN_HOST] = text_value(sample->source->host);
  cells[COLUMN_PID] = unsigned_value(sampled->key.pid);
  cells[COLUMN_RANK] = unsigned_value(sample->source->rank);
  cells[COLUMN_THREAD] = unsigned_value(sample->thread);
  cells[COLUMN_STATE] = text_value(thread_state_names[sample->sample.state]);
  cells[COLUMN_ROLE] = text_value(roles[use->role]);
  if (!sample->sample.stack)
    cells[COLUMN_UNSEEN] = text_value(unseen_names[sample->sample.unseen]);
  set_place(walk->row, sample->sample.stack, use->line);
  walk->take(walk->context, walk->row);
}

void walk_rows(const struct export_job *job, struct event_row *row,
               void (*take)(void *context, const struct event_row *row), void *context) {
  struct row_walk walk = {.row = row, .take = take, .context = context, .steps = job->steps};
  struct pass pass = pass_over_rows(&walk, take_event);
  if (job->steps->has_ranges)
    pass.current_range = &walk.range;
  must(os_open_memory_stream(&walk.json) ? &walk : NULL);
  export_walk_with_lines(job, pass, &row->lines,
                         (struct line_observer){&walk, take_sample, take_wait});
  os_close_memory_stream(&walk.json);
}
