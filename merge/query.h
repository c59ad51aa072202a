/* What a reader asks of a profile. One profile can answer any number of queries. */
#pragma once

#include "merge/timeline.h"

/* The last is fine enough to give all the others. */
enum grouping {
  BY_NOTHING,
  BY_PROCESS,
  BY_HOST,
  BY_DEVICE,
  BY_SHAPE,
  BY_VARIANT,
  BY_LINE,
  BY_RANGE,
  BY_SOURCE
};

enum { MOST_WHAT_IFS = 8 };

/* A kernel, transfer, line or range that the reader wants to see faster. */
struct what_if {
  char *name;
  double factor; /* of its time; 0 removes it */
};

typedef void progress_shower(size_t done, size_t total);

struct query {
  /* The filters. They mark events as selected, and take none out of the stream. */
  int64_t from;
  int64_t to;
  struct map hidden_processes; /* by the address of a struct process */
  struct map hidden_kernels;   /* by the interned symbol */
  const char *range;           /* only what is inside ranges of this name; may be NULL */
  struct interval *steps;      /* only what began in these, by process number; may be NULL */

  bool finds_work_in_flight; /* also read each live file's newest chunk, however old */
  enum grouping grouping;
  const char *step_range; /* the range that is a step, if the reader named one */
  uint64_t first_step;    /* the steps whose time the reader wants to know; 0 for none */
  uint64_t last_step;
  struct what_if what_ifs[MOST_WHAT_IFS];
  size_t what_if_count;

  const char *scratch;       /* a directory for events that do not fit in memory; may be NULL */
  progress_shower *progress; /* may be NULL */
};

#define QUERY_ALL ((struct query){.from = INT64_MIN, .to = INT64_MAX})

static inline bool query_has_window(const struct query *query) {
  return query->from != INT64_MIN || query->to != INT64_MAX;
}

static inline bool query_has_scope(const struct query *query) {
  return query->range || query->steps;
}

static inline bool query_filters(const struct query *query) {
  return query_has_window(query) || query_has_scope(query) || query->hidden_processes.count ||
         query->hidden_kernels.count;
}

static inline bool query_shows(const struct query *query, const struct process *process) {
  return !map_get(&query->hidden_processes, (uintptr_t)process);
}

static inline void query_free(struct query *query) {
  for (size_t at = 0; at < query->what_if_count; at++)
    free(query->what_ifs[at].name);
  map_free(&query->hidden_processes);
  map_free(&query->hidden_kernels);
  free(query->steps);
}
