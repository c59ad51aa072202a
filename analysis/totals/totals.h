/* The pass that counts events into the rows of a report. */
#pragma once

#include "analysis/cover.h"
#include "analysis/totals/attribution.h"
#include "analysis/totals/counted.h"
#include "analysis/totals/durations.h"
#include "analysis/totals/memory.h"
#include "analysis/totals/variants.h"
#include "merge/timeline.h"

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
  struct resources resources;
  const struct variant *variant;
  const struct own_line *line;
  const char *range;
};

/* The part of a row of kernels that is one variant's. */
struct variant_part {
  struct variant_part_key {
    const struct row *row;
    const struct variant *variant;
  } key;
  struct durations durations;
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
  double largest_grid_percent; /* its groups, of the device's compute units; 0 if unknown */
};

struct configuration_key configuration_key_of(const struct command *command);

/* Work of one name that was launched from one place in the program. */
struct site {
  struct site_key {
    const char *name;
    const struct stack *stack;
  } key;
  uint64_t count;
  uint64_t total_ns;
};

enum row_subject { OF_COMMANDS, OF_CALLS, OF_RANGES };

struct row {
  struct row_key key;
  enum row_subject subject;
  struct durations durations; /* for calls, without percentiles */
  uint64_t errors;
  uint64_t bytes;
  struct inside_ranges inside;
  uint64_t unfinished;  /* ranges that had not ended; they last until their process does */
  uint64_t repeated_ns; /* of ranges inside others of their name, which the total leaves out */
  bool bytes_unknown;
  enum gtap_command_kind kind;
  struct resources resources;                 /* the largest of any launch */
  ARRAY(struct configuration) configurations; /* largest total first */
  struct counted counted;
  const struct variant *variant;              /* the first */
  ARRAY(struct variant_part *) variant_parts; /* largest total first; empty if it has only one */
};

/* When, and in whose file. */
struct moment {
  const struct source *source;
  int64_t time;
};

/* Calls of one function that failed with one status. */
struct failure {
  struct failure_key {
    const struct api *api;
    const struct function *function;
    int64_t status;
  } key;
  uint64_t count;
  struct event first; /* without its detail */
  struct moment last;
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
  struct event first; /* without its detail */
  struct moment last;
};

enum { REMEMBERED = 5 };

/* A thread's innermost range that never ended. */
struct open_range_left {
  const char *name;
  uint64_t thread;
};

/* The stretches in which the runtime told of no work, because of another tool or a failure. */
struct untraced_time {
  uint64_t count;
  uint64_t total_ns;
  struct interval first;
  bool lasts; /* the last never ended */
};

/* How a process was left. The lists keep a few examples, without their details. */
struct process_totals {
  struct event last_calls[REMEMBERED]; /* oldest first; kept unless the process closed */
  size_t last_call_count;
  ARRAY(struct event) open_calls;
  struct open_range_left open_ranges[REMEMBERED]; /* the one that began last is last */
  size_t open_range_count;
  struct kept_command unfinished[REMEMBERED];
  size_t unfinished_kept;
  uint64_t unfinished_count;
  uint64_t unfinished_work; /* those that were no mere marker or unmap */
  struct memory_totals memory;
  struct untraced_time untraced;
  const char *last_kernel;
  int64_t last_kernel_end;
  int64_t last_launch;    /* when its last timed kernel was enqueued; or INT64_MIN */
  struct interval active; /* from its first timed command to its last */
  const char *missing;    /* as a reduced source names it; else NULL */
  bool is_partial;        /* the time of some of its work is missing */
};

struct device_totals {
  struct cover busy; /* `ns` is unknown for a device that reduced processes shared */
  struct cover work; /* the same, without barriers and markers, which only wait */
  bool is_partial;   /* so is one of its processes */
  uint64_t commands;
  uint64_t kernel_ns;
  uint64_t process_peak_bytes; /* the most that one process is known to have had on it */
};

struct totals {
  struct profile *profile;
  enum grouping grouping;
  /* Of struct row, largest total first. */
  struct index kernels;
  struct index transfers;
  struct index other_commands;
  struct index calls;
  struct index ranges;
  struct index sites;
  struct index variants;
  struct index variant_parts;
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
  bool filtered_is_partial; /* more were left out, while the runtime reported nothing */
  uint64_t overwritten;
  uint64_t overwritten_records;
  uint64_t dropped_records;
  struct kept_command first_of[OUTCOME_COUNT];
  uint64_t active_ns; /* from each run's first timed command to its last */
  int64_t latest;

  /* While the walk goes on: */
  struct attribution *attribution;
  struct lines *lines;                 /* needed only for BY_LINE, as is the next */
  const struct own_line *current_line; /* of the command that is being counted */
  struct recent_call *recent_calls;
  struct recent_command *recent_commands;
  struct index configurations; /* their places in their rows */
};

/* Adds the pass. With `attribution` NULL, ranges get no device time. */
void totals_begin(struct totals *totals, struct walk *walk, struct attribution *attribution,
                  bool selected_only);
/* After the walk and its attribution: sorts the rows, and adds what the files' headers count. */
void totals_end(struct totals *totals);
void totals_free(struct totals *totals);

/* The pass's part in command_totals.c. */
void totals_begin_commands(struct totals *totals);
void totals_count_command(void *state, const struct event *event);
/* What the grouping makes of a row's name and source. */
struct row_key totals_key(const struct totals *totals, const struct source *source,
                          const char *name);
/* The name of the row for ranges of this name, which may be NULL. */
const char *totals_range_name(struct totals *totals, const char *name);

/* For what is counted in bulk. `rows` are those of calls or of ranges. */
struct row *totals_row(struct totals *totals, struct index *rows, const struct source *source,
                       const char *name);
/* Counts all but the durations of so many commands like this one, and returns their row. */
struct row *totals_add_commands(struct totals *totals, const struct source *source,
                                const struct command *command, uint64_t count, uint64_t total_ns);
/* Where to count those durations too, if the row has several variants; else NULL. */
struct durations *totals_variant_durations(struct totals *totals, struct row *row,
                                           const struct command *command);
void totals_add_failures(struct totals *totals, const struct event *first, uint64_t count,
                         int64_t last);
void totals_add_builds(struct totals *totals, const struct build *builds);
void totals_remember_if_late(struct process_totals *process, const struct event *call);
void totals_remember_open_range(struct process_totals *process, struct open_range_left range);

/* The time in which a device could be seen to be busy. 0 if that is not known. */
uint64_t totals_watched_ns(const struct totals *totals, const struct device_totals *device);
/* The mean over the devices that were used. Unknown if it is for any of them. */
uint64_t totals_mean_work_ns(const struct totals *totals);
