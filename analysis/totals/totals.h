/* Everything that a summary shows, from one pass over a profile. */
#pragma once

#include "analysis/totals/counted.h"
#include "analysis/totals/coverage.h"
#include "analysis/totals/durations.h"
#include "merge/stream/walk.h"

/* The last is fine enough to give all the others. */
enum grouping { BY_NOTHING, BY_PROCESS, BY_HOST, BY_DEVICE, BY_SHAPE, BY_SOURCE };

/* Members that the grouping, or the kind of row, does not use are zero. */
struct row_key {
  const char *name; /* of a kernel, a function, a range or a kind of command */
  const char *backend;
  const char *device_name;
  const struct process *process;
  const char *host;
  const struct device *device;
  const struct source *source;
  uint64_t queue;
  struct shape shape;
};

/* A kernel's launches that are alike in all that decides occupancy. */
struct configuration {
  struct configuration_key {
    const char *architecture;
    uint64_t local[3];
    struct resources resources;
  } key;
  uint64_t count;
  uint64_t total_ns;
};

/* Work of one name that was launched from one place in the program. */
struct site {
  struct site_key {
    const char *name;
    const struct stack *stack;
  } key;
  uint64_t count;
  uint64_t total_ns;
};

enum { MOST_CONFIGURATIONS = 64 };

struct row {
  struct row_key key;
  struct durations durations; /* for calls, without percentiles */
  uint64_t errors;
  uint64_t bytes;
  uint64_t device_ns; /* launched inside a range */
  bool bytes_unknown;
  enum gtap_command_kind kind;
  struct resources resources;                 /* the largest of any launch */
  ARRAY(struct configuration) configurations; /* the first so many; largest total first */
  struct counted counted;
};

/* Calls of one function that failed with one status. */
struct failure {
  struct failure_key {
    const struct api *api;
    const struct function *function;
    int64_t status;
  } key;
  uint64_t count;
  struct origin first;
};

struct build {
  struct build_key {
    const struct api *api;
    const struct function *function;
    int64_t status;
    const char *options;
    const char *log;
  } key;
  uint64_t count;
  uint64_t total_ns;
  struct origin first;
};

enum { REMEMBERED = 5 };

/* How a process was left. The lists keep a few examples, and records in them are not valid. */
struct process_totals {
  struct call_event last_calls[REMEMBERED]; /* oldest first; kept unless the process closed */
  size_t last_call_count;
  ARRAY(struct call_event) open_calls;
  struct command_event unfinished[REMEMBERED];
  size_t unfinished_kept;
  uint64_t unfinished_count;
  uint64_t unfinished_work; /* those that were no mere marker or unmap */
  uint64_t peak_bytes[GTAP_SPACE_COUNT];
  uint64_t allocations;
  uint64_t allocated_bytes;
};

struct device_totals {
  struct coverage busy; /* `covered` is unknown for a device that reduced processes shared */
  uint64_t commands;
  uint64_t kernel_ns;
};

struct totals {
  enum grouping grouping;
  /* Of struct row, largest total first. */
  struct index kernels;
  struct index transfers;
  struct index other_commands;
  struct index calls;
  struct index ranges;
  struct index sites;
  struct index failures; /* earliest first */
  struct index builds;   /* earliest first */
  struct process_totals *processes;
  struct device_totals *devices;

  uint64_t commands[OUTCOME_COUNT];
  uint64_t submitted;
  uint64_t launches[OUTCOME_COUNT]; /* kernels and command buffers */
  uint64_t counted;                 /* kernels with hardware counters */
  uint64_t misfits;
  uint64_t matched; /* kernels that two collectors saw */
  uint64_t unmatched;
  uint64_t filtered;
  uint64_t overwritten;
  uint64_t overwritten_records;
  uint64_t dropped_records;
  struct command_event first_of[OUTCOME_COUNT];
  struct interval active; /* from the first timed command to the last */
  int64_t latest;
};

void totals_compute(struct totals *totals, struct profile *profile, enum grouping grouping);
/* The same, while `beside` sees the calls and their runs, commands, builds, allocations and ranges
 * too. */
void totals_compute_beside(struct totals *totals, struct profile *profile, enum grouping grouping,
                           const struct visitor *beside);
void totals_free(struct totals *totals, const struct profile *profile);

/* For what is counted in bulk. */
struct row *totals_row(struct totals *totals, struct index *rows, const struct source *source,
                       const char *name);
/* Counts all but the durations of so many commands like this one, and returns their row. */
struct row *totals_take_command(struct totals *totals, const struct command_event *command,
                                uint64_t count, uint64_t total_ns);
void totals_add_failures(struct totals *totals, const struct call_event *first, uint64_t count);
void totals_add_builds(struct totals *totals, const struct build *builds);
void totals_remember_if_late(struct process_totals *process, const struct call_event *event);

/* The time in which any timed command can lie, and the devices' mean busy time in it. */
uint64_t totals_active_ns(const struct totals *totals);
uint64_t totals_mean_busy_ns(const struct totals *totals, const struct profile *profile);
