/* The pass that counts host time, device time, launches and waits by the user's own line. */
#pragma once

#include "analysis/lines/host_threads.h"
#include "merge/stream/walk.h"

struct line_row {
  struct line_row_key {
    const struct own_line *line;   /* NULL for launches and waits from no known line */
    const struct process *process; /* only if the query groups by process */
  } key;
  /* Time of threads there, by their state. Waits for the device are not in it. */
  uint64_t state_ns[GTAP_STATE_COUNT];
  uint64_t background_ns; /* of that, blocked on threads that make no GPU call */
  uint64_t device_ns;
  uint64_t wait_ns;
  uint64_t launches; /* of kernels and command buffers */
  uint64_t transfers;
  uint64_t waits;
  uint64_t allocations;
  uint64_t builds;
};

/* Of the selected samples of the user's threads, outside waits for the device. */
struct sample_totals {
  uint64_t count;
  uint64_t with_stack;
  uint64_t unseen[GTAP_UNSEEN_COUNT];
  uint64_t unseen_ns[GTAP_UNSEEN_COUNT];
  uint64_t state_ns[GTAP_STATE_COUNT];
  uint64_t elsewhere_ns; /* with a stack, but with none of the user's code in it */
};

/* What a sample counts as. The first two are host time. */
enum sample_role {
  ROLE_HOST,
  ROLE_BACKGROUND, /* blocked, on a thread that makes no GPU call */
  ROLE_DEVICE_WAIT,
  ROLE_RUNTIME, /* on a thread that a GPU runtime started */
  ROLE_OTHER,   /* on a thread that has shown none of the user's code */
  ROLE_COUNT
};

struct sample_use {
  enum sample_role role;
  const struct own_line *line;
  struct interval span; /* without what an earlier sample stands for */
};

/* Is told of each selected sample and wait, as the pass has judged it. */
struct line_observer {
  void *state;
  void (*take_sample)(void *state, const struct event *sample, const struct sample_use *use);
  void (*take_wait)(void *state, const struct event *wait, const struct own_line *line);
};

struct lines {
  struct profile *profile;
  const struct query *query;
  bool by_process;
  struct index rows; /* of struct line_row; once it has ended, those that matter most first */
  struct sample_totals samples;
  uint64_t wait_count; /* also where there are no rows */
  bool has_stacks;
  bool has_waits; /* they were recorded with their stacks, if there were any */

  /* While the walk goes on: */
  struct line_observer observer;
  struct host_threads threads;
  struct index package_rows; /* the samples of an installed program's package */
  bool package_calls_gpu;
  bool has_own_waits;
  bool has_inner_waits;      /* that a runtime made on the program's behalf */
  struct map borrowed_lines; /* of commands in flight from a framework's thread, by their number */
  struct recent_line *recent;
};

/* Adds the pass. */
void lines_begin(struct lines *lines, struct walk *walk);
/* The same for an export, which reads no more than its filters select. */
void lines_observe(struct lines *lines, struct walk *walk, struct line_observer observer);
/* After the walk. */
void lines_end(struct lines *lines);
void lines_free(struct lines *lines);

/* The line that a command counts for, or NULL. For passes that come before this one. */
const struct own_line *lines_line_of(struct lines *lines, const struct event *command);
/* The same for a launch, a build or an allocation. */
const struct own_line *lines_line_of_call(struct lines *lines, const struct event *event);

/* Unknown if no sample has a stack. */
uint64_t line_host_ns(const struct lines *lines, const struct line_row *row);
/* A row's figure on waits; or unknown, if they were not recorded by line. */
static inline uint64_t line_waits(const struct lines *lines, uint64_t figure) {
  return lines->has_waits ? figure : GTAP_UNKNOWN;
}

/* For rows that were counted before, as in a reduced source. */
struct line_row *lines_row(struct lines *lines, const struct own_line *line,
                           const struct process *process);
