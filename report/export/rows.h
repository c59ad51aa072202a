/* The one description of an event's fields, as a row of named cells. It gives the tables of SQLite
 * and CSV, the details of a trace's slices, and the members of `gputap events`. */
#pragma once

#include "report/export/annotations.h"
#include "report/export/export.h"

/* In the order of the output. New ones for the tables go at the end of theirs. */
enum event_column {
  COLUMN_NAME,
  COLUMN_START,
  COLUMN_END,
  COLUMN_DURATION,
  COLUMN_KIND,
  COLUMN_PROCESS,
  COLUMN_HOST,
  COLUMN_PID,
  COLUMN_RANK,
  COLUMN_THREAD,
  COLUMN_BACKEND,
  COLUMN_ID,
  COLUMN_DEVICE,
  COLUMN_DEVICE_ID,
  COLUMN_QUEUE,
  COLUMN_CALL,
  COLUMN_CALL_START,
  COLUMN_WAITED,
  COLUMN_MISFIT,
  COLUMN_OUTCOME,
  COLUMN_STATUS,
  COLUMN_FAILED,
  COLUMN_BYTES,
  COLUMN_GLOBAL_SIZE,
  COLUMN_LOCAL_SIZE,
  COLUMN_REGISTERS,
  COLUMN_SCALAR_REGISTERS,
  COLUMN_SHARED_BYTES,
  COLUMN_SCRATCH_BYTES,
  COLUMN_SITE,
  COLUMN_STACK,
  COLUMN_ARGUMENTS,
  COLUMN_OPTIONS,
  COLUMN_LOG,
  COLUMN_SPACE,
  COLUMN_HANDLE,
  COLUMN_IN_USE,
  COLUMN_VALUE,
  COLUMN_UNIT,
  COLUMN_RECORDED_ID,
  COLUMN_SIGNAL,
  COLUMN_PAYLOAD,
  COLUMN_CATEGORY,
  COLUMN_CATEGORY_ID,
  COLUMN_COLOR,
  COLUMN_PROGRAM,
  COLUMN_BUILD_OPTIONS,
  COLUMN_UPLOADED,
  COLUMN_FILE,
  COLUMN_LINE,
  COLUMN_STATE,
  COLUMN_ROLE,
  COLUMN_UNSEEN,
  COLUMN_CLOCK,
  COLUMN_MAX_CLOCK,
  COLUMN_MEMORY_CLOCK,
  COLUMN_POWER,
  COLUMN_POWER_LIMIT,
  COLUMN_TEMPERATURE,
  COLUMN_CLOCK_REASONS,
  COLUMN_THROTTLED_BY,
  COLUMN_COPIES,
  COLUMN_CAPTURED_IN,
  COLUMN_POOL_BYTES,
  COLUMN_STEP,
  COLUMN_RANGE,
  TABLE_COLUMN_COUNT,
  /* The rest are only in `gputap events`. */
  COLUMN_EVENT_ID = TABLE_COLUMN_COUNT,
  COLUMN_KERNEL,
  COLUMN_QUEUED,
  COLUMN_SUBMITTED,
  COLUMN_IS_MISFIT,
  COLUMN_REASON,
  COLUMN_UNFINISHED,
  COLUMN_COUNT
};

/* A bit for each column. */
__extension__ typedef unsigned __int128 column_set;
static_assert(TABLE_COLUMN_COUNT <= 8 * sizeof(column_set), "there are too many columns");

/* The set must not be empty. */
static inline int first_column(column_set set) {
  return (uint64_t)set ? __builtin_ctzll((uint64_t)set)
                       : 64 + __builtin_ctzll((uint64_t)(set >> 64));
}

enum event_table {
  IN_KERNELS,
  IN_TRANSFERS,
  IN_OTHER_COMMANDS,
  IN_UNTIMED_COMMANDS,
  IN_CALLS,
  IN_UNFINISHED_CALLS,
  IN_RANGES,
  IN_BUILDS,
  IN_ALLOCATIONS,
  IN_COUNTERS,
  IN_NOT_RECORDED,
  IN_OTHER_EVENTS,
  IN_WAITS,
  IN_SAMPLES,
  IN_DEVICE_STATES,
  EVENT_TABLE_COUNT
};

struct column_spec {
  const char *name;
  const char *sql_type;
  bool repeats; /* its texts are few, and come again and again */
};

struct table_spec {
  const char *name;
  column_set columns;
};

extern const struct column_spec column_specs[COLUMN_COUNT];
extern const struct table_spec table_specs[EVENT_TABLE_COUNT];

/* A zeroed struct is ready. Its cells are valid as long as their event is. */
struct event_row {
  struct profile *profile; /* if it is set, events get their sites */
  struct lines lines;      /* the walk must then fill these in */
  enum event_table table;
  struct value cells[COLUMN_COUNT];
  struct text status;
  struct text reasons;
  struct annotations annotations; /* of a range */
  struct index stacks;            /* of struct numbered_stack */
  struct map sites;               /* their texts, by the address of a line */
};

struct numbered_stack {
  const struct stack *stack;
  size_t number;
  const char *site;
};

/* Replaces the row. The cells for arguments and for a payload are left absent. */
void row_set(struct event_row *row, const struct event *event);
/* "solve (solver.c:42)" for the stack, or for `line` if that is another thread's. Either may be
 * NULL, and so may the answer, which is interned. */
const char *row_site(struct event_row *row, const struct stack *stack, const struct own_line *line);
void row_free(struct event_row *row);

/* A call's or a build's status, by its name if it has one. Valid until the next use of `buffer`. */
struct value status_value(const struct event *call, struct text *buffer);

/* A pass that gives `take` each kind of event that has a row. */
struct pass pass_over_rows(void *state, void (*take)(void *state, const struct event *event));

/* Gives `take` a row for every event, with its arguments, and for every counter reading, wait and
 * sample. */
void walk_rows(const struct export_job *job, struct event_row *row,
               void (*take)(void *context, const struct event_row *row), void *context);
