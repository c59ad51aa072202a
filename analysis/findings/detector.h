/* Each finding is one detector: a function, and its row in the table at the end of its file.
 * docs/findings.md has a row for each code.
 *
 * A detector that promises a gain does not work it out. It edits the graph as its remedy would
 * change the program, and search.c replays that. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/model/path.h"
#include "support/units.h"

struct finding {
  const char *code;
  const char *remedy;
  char *message;
  struct strings evidence;
  const struct own_line *site; /* NULL if it has none */
  struct interval example;     /* a typical time of it on the critical path; empty if it has none */
  bool is_start_up;
  bool is_minor;
  bool is_in_loop; /* though that need not be the steps */
  /* Once the findings before it have been followed. Either may be unknown. */
  uint64_t saving_ns;
  uint64_t step_saving_ns;
  /* Of its process, with a saving: the run as it was, and the step before and after the fix. */
  double run_ns;
  double step_ns[2];
  bool follows_others;
};

/* What a detector looks at. */
struct subject {
  const struct analysis *analysis;
  const struct totals *totals;
  const struct process *process; /* for those that look at one */
  /* For those that edit its graph. */
  const struct wait_graph *graph;
  const struct steps *steps;        /* NULL if it has none */
  const struct edit *earlier;       /* by the findings so far */
  const struct critical_path *path; /* of that */
  struct edit *edit;                /* a copy of it, for the detector to change */
};

enum detector_trait {
  ASKS_PROFILE = 1 << 0, /* it needs no graph, and may set a saving of its own if there is none */
  ASKS_PROCESS = 1 << 1, /* it is asked of each process, and promises nothing */
  EDITS_GRAPH = 1 << 2,
  IS_LINT = 1 << 3,      /* always minor */
  IS_NEWS = 1 << 4,      /* not minor merely for gaining little */
  IS_WASTE = 1 << 5,     /* worth a minor finding, however little it costs */
  IS_WORK = 1 << 6,      /* any program does some, so outside the steps it has to cost more */
  IS_DONE_ONCE = 1 << 7, /* even where it falls among the steps */
  MAY_REPEAT = 1 << 8,   /* for another place */
  IS_EASY = 1 << 9,      /* it wins over one that would save a little more of the same time */
  IS_CAUSE = 1 << 10,    /* it explains what others only see, and wins even more */
  OVERLAPS = 1 << 11,    /* it lets the host work while the device does */
};

struct detector {
  const char *code;
  /* Sets the message if there is something to say. */
  void (*detect)(const struct subject *subject, struct finding *finding);
  unsigned traits;
  unsigned withheld_by; /* the kinds of enum missing_effect that could make it wrong */
  const char *remedy;
};

/* Each ends with a zeroed one. */
extern const struct detector launch_detectors[], round_trip_detectors[], transfer_detectors[],
    host_detectors[], gap_detectors[], build_detectors[], object_detectors[], slow_down_detectors[],
    late_rank_detectors[], imbalance_detectors[], profile_detectors[], clock_detectors[],
    memory_detectors[];

/* The device may wait for the host for so long in all before that is worth a word. */
enum { SHORTEST_GAP_NS = 10 * NS_PER_MS };

#define SAY(finding, ...) ((finding)->message = format_text(__VA_ARGS__))
#define SHOW(finding, ...) APPEND((finding)->evidence, format_text(__VA_ARGS__))

/* The operations that a finding is about. A zeroed struct has none. */
struct culprits {
  ARRAY(const struct operation *) all;
  uint64_t count;
  uint64_t bytes;
  uint64_t call_ns;
  uint64_t device_ns;
  double steady_count;
};

typedef bool operation_test(const struct subject *subject, const struct operation *operation);

void add_culprit(struct culprits *culprits, const struct operation *operation);
/* Those that pass the test, were recorded whole, and have not been removed. */
struct culprits find_culprits(const struct subject *subject, operation_test *test);
/* Leaves out those that are much rarer than the commonest, as those of an outer loop are. */
void keep_frequent(struct culprits *culprits);
void culprits_free(struct culprits *culprits);

/* Sets the site to the line that has most of their time, and names the next ones in the evidence.
 * Returns that line's main operation. There must be one. */
const struct operation *point_at(const struct subject *subject, struct finding *finding,
                                 const struct culprits *culprits);

/* Adds the host's time that the edit removes to the evidence, if that is much beside `named_ns`. */
void show_rest_of_lines(const struct subject *subject, struct finding *finding, double named_ns);

/* If other threads or processes ran while the host was blocked at that line, adds that to the
 * message, and points at their line. `line` may be NULL. */
void blame_helpers(const struct subject *subject, struct finding *finding,
                   const struct own_line *line, double blocked_ns);

struct phrase {
  char text[256];
};

/* " at train.py:12", or nothing if the line is unknown. */
struct phrase at_line(const struct own_line *line);
/* "in every step", "12 times a step" or "300 times". */
struct phrase how_often(const struct subject *subject, const struct culprits *culprits);
/* "12 ms a step" for time of the steady state, if there are steps; else "1.2 s". */
struct phrase how_long(const struct subject *subject, const double ns[PHASE_COUNT]);

static inline const struct process_timing *timing_of(const struct subject *subject) {
  return subject->analysis->timing.processes[subject->process->number];
}

static inline uint64_t whole_ns(double ns) {
  return (uint64_t)MAX(timeline_clamp(ns + 0.5), 0);
}

static inline double steady_steps(const struct steps *steps) {
  return (double)MAX(steps->count - steps->warm_up, 1);
}

/* The steady state begins and ends with the device's work, so it lacks one step's idle time. */
static inline double time_of_a_step(const struct steps *steps, double steady_ns) {
  double idle_share = (double)steps->median_parts[PART_IDLE] / (double)MAX(steps->median_ns, 1);
  return steady_ns / MAX(steady_steps(steps) - MIN(idle_share, 1), 1);
}
