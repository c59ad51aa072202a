/* The pass that follows each command that recurs, and the range named step. Such a *beat* measures
 * how far a run has come, so that time and counts can be told for a given amount of work. */
#pragma once

#include "analysis/diff/pace.h"
#include "analysis/lines/lines.h"

enum counter_kind { COUNT_LAUNCHES, COUNT_BYTES, COUNT_WAITS, COUNTER_KINDS };

enum { QUICKEST_KEPT = 8 };

/* Where a process stood at one occurrence. */
struct beat_mark {
  int64_t time;
  uint64_t device_ns;
  uint64_t counts[COUNTER_KINDS];
};

struct beat {
  struct beat_key {
    const struct process *process;
    const char *name; /* NULL for the range */
  } key;
  bool is_launch;
  uint64_t count;
  double work_items;
  uint64_t stride; /* occurrences from one mark to the next; it doubles to keep the marks few */
  ARRAY(struct beat_mark) marks;
  int64_t latest;
  double quickest[QUICKEST_KEPT]; /* times from one occurrence to the next, in rising order */
  size_t quickest_count;
};

struct beats {
  struct index all;
  struct process_progress {
    struct beat_mark reached; /* its time is when the device will have finished */
    int64_t range_end;
  } * processes;
  struct lines lines; /* only to tell waits and samples as the reports do */
  double sampled_ns;  /* of the user's threads, in waits for the device too */
  double starved_ns;  /* of that, waiting for a CPU */
};

/* The struct must stay in place. */
void beats_begin(struct beats *beats, struct walk *walk);
/* After the walk. */
void beats_end(struct beats *beats);
void beats_free(struct beats *beats);

/* A count for each occurrence, which may be off by `slack` because the count is irregular. */
struct count_rate {
  double each;
  double slack;
};

/* These two leave out the first quarter, which may hold the start-up. They need two marks. */
struct count_rate beat_rate(const struct beat *beat, enum counter_kind kind);
struct interval beat_steady_span(const struct beat *beat, double *occurrences);

/* The time from one occurrence to the next, in at most so many stretches of the whole. */
struct run_pace beat_pace(const struct beat *beat, size_t stretches);
