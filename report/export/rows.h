/* Events as rows of named cells: the tables of SQLite and CSV, and the details of a trace's slices.
 * docs/exports.md describes the columns. */
#pragma once

#include "report/export/in_order.h"
#include "report/export/value.h"

/* In the order of the output. New ones go at the end. */
enum column {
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
  COLUMN_COUNT
};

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
  EVENT_TABLE_COUNT
};

struct column_spec {
  const char *name;
  const char *sql_type;
  bool repeats;   /* its texts are few, and come again and again */
  bool is_detail; /* a slice's name and place do not show it */
};

struct table_spec {
  const char *name;
  uint64_t columns; /* a bit for each */
};

extern const struct column_spec column_specs[COLUMN_COUNT];
extern const struct table_spec table_specs[EVENT_TABLE_COUNT];

/* Each function below replaces the row. A zeroed struct with its profile is ready. */
struct rows {
  struct profile *profile;
  enum event_table table;
  struct value cells[COLUMN_COUNT];
  struct strings texts;
  struct index stacks; /* of struct numbered_stack */
};

struct numbered_stack {
  const struct stack *stack;
  size_t number;
  const char *site;
};

/* Without its arguments. */
void row_of_call(struct rows *rows, const struct call_event *call);
void row_of_command(struct rows *rows, const struct command_event *command);
void row_of_build(struct rows *rows, const struct build_event *build);
void row_of_range(struct rows *rows, const struct range_event *range);
void rows_free(struct rows *rows);

/* Gives `take` a row for every event and counter reading, in order of time. */
void walk_rows(const struct export_target *target, struct rows *rows,
               void (*take)(void *context, const struct rows *rows), void *context);
