#include "report/export/rows.h"

#include "analysis/describe.h"
#include "merge/stacks.h"
#include "report/arguments.h"

#define NUMBER(name, is_detail)                                                                    \
  { name, "INTEGER", false, is_detail }
#define WORD(name, is_detail)                                                                      \
  { name, "TEXT", true, is_detail }

const struct column_spec column_specs[COLUMN_COUNT] = {
    [COLUMN_NAME] = WORD("name", false),
    [COLUMN_START] = NUMBER("start_ns", false),
    [COLUMN_END] = NUMBER("end_ns", false),
    [COLUMN_DURATION] = NUMBER("duration_ns", false),
    [COLUMN_KIND] = WORD("kind", false),
    [COLUMN_PROCESS] = NUMBER("process", false),
    [COLUMN_HOST] = WORD("host", false),
    [COLUMN_PID] = NUMBER("pid", false),
    [COLUMN_RANK] = NUMBER("rank", false),
    [COLUMN_THREAD] = NUMBER("thread", false),
    [COLUMN_BACKEND] = WORD("backend", false),
    [COLUMN_ID] = NUMBER("id", true),
    [COLUMN_DEVICE] = WORD("device", false),
    [COLUMN_DEVICE_ID] = NUMBER("device_id", false),
    [COLUMN_QUEUE] = NUMBER("queue", false),
    [COLUMN_CALL] = WORD("call", true),
    [COLUMN_CALL_START] = NUMBER("call_start_ns", false),
    [COLUMN_WAITED] = NUMBER("waited_ns", true),
    [COLUMN_MISFIT] = NUMBER("misfit", true),
    [COLUMN_OUTCOME] = WORD("outcome", false),
    [COLUMN_STATUS] = WORD("status", true),
    [COLUMN_FAILED] = NUMBER("failed", false),
    [COLUMN_BYTES] = NUMBER("bytes", true),
    [COLUMN_GLOBAL_SIZE] = WORD("global_size", true),
    [COLUMN_LOCAL_SIZE] = WORD("local_size", true),
    [COLUMN_REGISTERS] = NUMBER("registers", true),
    [COLUMN_SCALAR_REGISTERS] = NUMBER("scalar_registers", true),
    [COLUMN_SHARED_BYTES] = NUMBER("shared_bytes", true),
    [COLUMN_SCRATCH_BYTES] = NUMBER("scratch_bytes", true),
    [COLUMN_SITE] = WORD("site", true),
    [COLUMN_STACK] = NUMBER("stack", false),
    [COLUMN_ARGUMENTS] = {"arguments", "TEXT", false, false},
    [COLUMN_OPTIONS] = {"options", "TEXT", false, true},
    [COLUMN_LOG] = {"log", "TEXT", false, true},
    [COLUMN_SPACE] = WORD("space", false),
    [COLUMN_HANDLE] = {"handle", "TEXT", false, false},
    [COLUMN_IN_USE] = NUMBER("in_use_bytes", false),
    [COLUMN_VALUE] = {"value", "REAL", false, false},
    [COLUMN_UNIT] = WORD("unit", false),
};

#define HAS(column) (UINT64_C(1) << COLUMN_##column)
#define FROM_TO(first, last) (2 * HAS(last) - HAS(first))
#define WHO FROM_TO(PROCESS, BACKEND)
#define SPAN (FROM_TO(NAME, DURATION) | WHO)
#define SUBMISSION (FROM_TO(ID, CALL_START) | HAS(SITE) | HAS(STACK))
#define EXECUTION (SPAN | SUBMISSION | HAS(WAITED) | HAS(MISFIT))
#define LAUNCH FROM_TO(GLOBAL_SIZE, SCRATCH_BYTES)

const struct table_spec table_specs[EVENT_TABLE_COUNT] = {
    [IN_KERNELS] = {"kernels", EXECUTION | LAUNCH},
    [IN_TRANSFERS] = {"transfers", EXECUTION | HAS(KIND) | HAS(BYTES)},
    [IN_OTHER_COMMANDS] = {"other_commands", EXECUTION | HAS(KIND)},
    [IN_UNTIMED_COMMANDS] = {"untimed_commands", HAS(NAME) | HAS(KIND) | WHO | SUBMISSION | LAUNCH |
                                                     HAS(OUTCOME) | HAS(STATUS) | HAS(BYTES)},
    [IN_CALLS] = {"calls", SPAN | HAS(STATUS) | HAS(FAILED) | HAS(ARGUMENTS)},
    [IN_UNFINISHED_CALLS] = {"unfinished_calls", HAS(NAME) | HAS(START) | WHO},
    [IN_RANGES] = {"ranges", SPAN | HAS(KIND)},
    [IN_BUILDS] = {"builds", SPAN | HAS(STATUS) | HAS(FAILED) | HAS(OPTIONS) | HAS(LOG)},
    [IN_ALLOCATIONS] = {"allocations",
                        HAS(START) | HAS(KIND) | WHO | HAS(BYTES) | FROM_TO(SPACE, IN_USE)},
    [IN_COUNTERS] = {"counters", HAS(NAME) | HAS(ID) | HAS(VALUE) | HAS(UNIT)},
};

static struct value *begin_row(struct rows *rows, enum event_table table) {
  FOR_EACH (text, rows->texts)
    free(*text);
  rows->texts.count = 0;
  rows->table = table;
  return memset(rows->cells, 0, sizeof rows->cells);
}

static struct value *begin_event(struct rows *rows, enum event_table table,
                                 const struct origin *origin) {
  const struct source *source = origin->source;
  struct value *cells = begin_row(rows, table);
  if (table_specs[table].columns & HAS(START))
    cells[COLUMN_START] = signed_value(origin->start);
  if (table_specs[table].columns & HAS(END)) {
    cells[COLUMN_END] = signed_value(origin->start + (int64_t)origin->duration);
    cells[COLUMN_DURATION] = unsigned_value(origin->duration);
  }
  cells[COLUMN_PROCESS] = unsigned_value(source->process->number);
  cells[COLUMN_HOST] = text_value(source->host);
  cells[COLUMN_PID] = unsigned_value(source->header.pid);
  cells[COLUMN_RANK] = unsigned_value(source->rank);
  cells[COLUMN_THREAD] = unsigned_value(origin->thread);
  cells[COLUMN_BACKEND] = text_value(source->collector);
  return cells;
}

static struct value slice_value(struct rows *rows, struct slice text) {
  return owned_value(&rows->texts, text.bytes ? must(strndup(text.bytes, text.length)) : NULL);
}

static struct value status_value(struct rows *rows, const struct api *api,
                                 const struct function *function, int64_t status) {
  const char *name = api_status_name(api, function, status);
  return name ? text_value(name) : owned_value(&rows->texts, describe_status(api, status));
}

static void set_result(struct rows *rows, const struct origin *origin,
                       const struct function *function, int64_t status) {
  rows->cells[COLUMN_NAME] = text_value(function->name);
  rows->cells[COLUMN_STATUS] = status_value(rows, origin->source->api, function, status);
  rows->cells[COLUMN_FAILED] = unsigned_value(status != 0);
}

void row_of_call(struct rows *rows, const struct call_event *call) {
  begin_event(rows, IN_CALLS, &call->origin);
  set_result(rows, &call->origin, call->function, call->status);
  if (call_status_is_unknown(call))
    rows->cells[COLUMN_STATUS] = rows->cells[COLUMN_FAILED] = text_value(NULL);
}

void row_of_build(struct rows *rows, const struct build_event *build) {
  struct value *cells = begin_event(rows, IN_BUILDS, &build->origin);
  set_result(rows, &build->origin, build->function, build->status);
  cells[COLUMN_OPTIONS] = slice_value(rows, build->options);
  cells[COLUMN_LOG] = slice_value(rows, build->log);
}

void row_of_range(struct rows *rows, const struct range_event *range) {
  struct value *cells = begin_event(rows, IN_RANGES, &range->origin);
  cells[COLUMN_NAME] = slice_value(rows, range->name);
  cells[COLUMN_KIND] = text_value(range->is_mark ? "mark" : range->nests ? "nested" : "free");
}

static struct value sizes_value(struct rows *rows, const uint64_t sizes[3]) {
  struct text text = {0};
  for (size_t axis = 0; axis < 3 && sizes[axis] != GTAP_UNKNOWN; axis++) {
    struct value size = unsigned_value(sizes[axis]);
    const char *digits = value_spelling(&size, (char[SPELLING_SIZE]){0});
    text_separate(&text, "x");
    text_add_bytes(&text, digits, strlen(digits));
  }
  return owned_value(&rows->texts, text.bytes);
}

static void set_launch(struct rows *rows, const struct command_event *command) {
  struct value *cells = rows->cells;
  cells[COLUMN_GLOBAL_SIZE] = sizes_value(rows, command->shape.global);
  cells[COLUMN_LOCAL_SIZE] = sizes_value(rows, command->shape.local);
  cells[COLUMN_REGISTERS] = unsigned_value(command->resources.registers);
  cells[COLUMN_SCALAR_REGISTERS] = unsigned_value(command->resources.scalar_registers);
  cells[COLUMN_SHARED_BYTES] = unsigned_value(command->resources.shared_bytes);
  cells[COLUMN_SCRATCH_BYTES] = unsigned_value(command->resources.scratch_bytes);
}

static void set_stack(struct rows *rows, const struct stack *stack) {
  struct numbered_stack *known = index_entry(&rows->stacks, &stack, sizeof stack, sizeof *known);
  if (!known->number) {
    OWNED char *site = describe_site(rows->profile, stack);
    known->number = rows->stacks.entries.count;
    known->site = site ? intern(&rows->profile->strings, site) : NULL;
  }
  rows->cells[COLUMN_SITE] = text_value(known->site);
  rows->cells[COLUMN_STACK] = unsigned_value(known->number);
}

static enum event_table table_of(const struct command_event *command) {
  if (command->outcome != OUTCOME_TIMED)
    return IN_UNTIMED_COMMANDS;
  if (command->kernel)
    return IN_KERNELS;
  return gtap_is_transfer(command->kind) ? IN_TRANSFERS : IN_OTHER_COMMANDS;
}

void row_of_command(struct rows *rows, const struct command_event *command) {
  const struct placement *time = &command->time;
  const char *kind = command_kind_names[command->kind];
  struct origin origin = {command->source, command->thread, time->start, (uint64_t)time->duration};
  struct value *cells = begin_event(rows, table_of(command), &origin);
  cells[COLUMN_NAME] = text_value(command->kernel ? command->kernel : kind);
  cells[COLUMN_KIND] = text_value(kind);
  cells[COLUMN_ID] = unsigned_value(command->id);
  cells[COLUMN_QUEUE] = unsigned_value(command->queue);
  cells[COLUMN_CALL] = text_value(command->function->name);
  cells[COLUMN_CALL_START] = signed_value(time->enqueued);
  cells[COLUMN_OUTCOME] = text_value(outcome_names[command->outcome]);
  if (command->device) {
    cells[COLUMN_DEVICE] = text_value(command->device->name);
    cells[COLUMN_DEVICE_ID] = unsigned_value(command->device->number);
  }
  if (command->outcome == OUTCOME_TIMED) {
    cells[COLUMN_WAITED] = signed_value(time->start - time->enqueued);
    cells[COLUMN_MISFIT] = unsigned_value(time->misfit);
  }
  if (command->outcome == OUTCOME_FAILED)
    cells[COLUMN_STATUS] =
        status_value(rows, command->source->api, command->function, command->status);
  if (gtap_is_transfer(command->kind))
    cells[COLUMN_BYTES] = unsigned_value(command->bytes);
  if (command->kernel)
    set_launch(rows, command);
  if (command->stack)
    set_stack(rows, command->stack);
}

void rows_free(struct rows *rows) {
  strings_free(&rows->texts);
  index_free(&rows->stacks);
}

struct row_walk {
  struct rows *rows;
  void (*take)(void *context, const struct rows *rows);
  void *context;
  FILE *arguments;
  char *arguments_text;
  size_t arguments_length;
};

static void take_call(void *context, const struct call_event *call) {
  struct row_walk *walk = context;
  row_of_call(walk->rows, call);
  rewind(walk->arguments);
  write_arguments(&(struct json){.out = walk->arguments}, NULL, call);
  must(fflush(walk->arguments) == 0 ? walk->arguments_text : NULL);
  walk->arguments_text[walk->arguments_length - strlen("\n")] = '\0';
  walk->rows->cells[COLUMN_ARGUMENTS] = text_value(walk->arguments_text);
  walk->take(walk->context, walk->rows);
}

static void take_open_call(void *context, const struct call_event *call) {
  struct row_walk *walk = context;
  begin_event(walk->rows, IN_UNFINISHED_CALLS, &call->origin)[COLUMN_NAME] =
      text_value(call->function->name);
  walk->take(walk->context, walk->rows);
}

static void take_command(void *context, const struct command_event *command) {
  struct row_walk *walk = context;
  row_of_command(walk->rows, command);
  walk->take(walk->context, walk->rows);
  if (!command->readings)
    return;
  FOR_EACH (reading, *command->readings) {
    struct value *cells = begin_row(walk->rows, IN_COUNTERS);
    cells[COLUMN_NAME] = text_value(reading->counter->name);
    cells[COLUMN_ID] = unsigned_value(command->id);
    cells[COLUMN_VALUE] = (struct value){VALUE_REAL, .real = reading->value};
    cells[COLUMN_UNIT] = text_value(reading->counter->unit);
    walk->take(walk->context, walk->rows);
  }
}

static void take_build(void *context, const struct build_event *build) {
  struct row_walk *walk = context;
  row_of_build(walk->rows, build);
  walk->take(walk->context, walk->rows);
}

static void take_allocation(void *context, const struct allocation_event *allocation) {
  struct row_walk *walk = context;
  struct value *cells = begin_event(walk->rows, IN_ALLOCATIONS, &allocation->origin);
  cells[COLUMN_KIND] = text_value(allocation->freed ? "free" : "allocation");
  cells[COLUMN_SPACE] = text_value(memory_space_names[allocation->space]);
  cells[COLUMN_HANDLE] = number_value(VALUE_HEX, allocation->handle);
  cells[COLUMN_BYTES] = unsigned_value(allocation->bytes);
  cells[COLUMN_IN_USE] = unsigned_value(allocation->in_use);
  walk->take(walk->context, walk->rows);
}

static void take_range(void *context, const struct range_event *range) {
  struct row_walk *walk = context;
  row_of_range(walk->rows, range);
  walk->take(walk->context, walk->rows);
}

void walk_rows(const struct export_target *target, struct rows *rows,
               void (*take)(void *context, const struct rows *rows), void *context) {
  struct row_walk walk = {.rows = rows, .take = take, .context = context};
  walk.arguments = must(open_memstream(&walk.arguments_text, &walk.arguments_length));
  walk_in_order(target, rows->profile,
                &(struct ordered_visitor){.events = {&walk, take_call, take_open_call, take_command,
                                                     take_build, take_allocation, take_range,
                                                     .settled = NULL}});
  fclose(walk.arguments);
  free(walk.arguments_text);
}
