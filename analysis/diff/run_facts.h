/* What a comparison keeps of one run as a whole. It holds nothing of the profile. */
#pragma once

#include "analysis/diff/beats.h"
#include "analysis/diff/rows.h"

/* A beat of the run's leading process, which has its steps or else computes most. */
struct run_beat {
  const char *name; /* as compared_kernel_name gives it */
  bool is_launch;
  double count;
  double work_items;     /* of one launch, on average */
  double median_ns;      /* of one launch */
  double from_one_place; /* the most launches that one stack made, in all processes; 0 if unknown */
  /* The rest is known only if it recurs through most of the process's work. */
  bool is_steady;
  struct run_pace pace;
  struct unrest unrest_of_steps; /* from single steps, if it comes once in each; else its pace's */
  struct count_rate rates[COUNTER_KINDS]; /* of all processes that have this beat */
  double in_steady_span; /* its occurrences; known for `main`, and for all if the run has lines */
};

struct run_facts {
  const char *input;
  uint64_t active_ns;   /* from its first command to its last */
  uint64_t wall_ns;     /* from its first call to its last */
  uint64_t launched_ns; /* as the launcher saw it; 0 if there was none */
  double counts[COUNTER_KINDS];
  const char *why_uncounted[COUNTER_KINDS]; /* a sentence; NULL if the count is known */
  const char *why_partial;                  /* the same, if commands were left out */
  bool lacks_commands_anywhere;             /* and not only in known stretches */
  bool is_serialised;
  double starved; /* the share of its threads' time in which they waited for a CPU */

  uint64_t steps; /* 0 if it has none */
  uint64_t median_step_ns;
  bool has_step_range;

  struct index beats;    /* of struct run_beat */
  struct run_beat *main; /* by which steps are counted, or else the busiest kernel; or NULL */
  const struct process *leader; /* valid only while the profile is open, as is the next */
  struct interval steady_span;  /* whole turns of `main`, after the start-up */
};

struct side_runs {
  struct run_facts *items;
  size_t count;
  size_t capacity;
};

struct run_facts run_facts_of(struct compared_rows *rows, enum side side, const char *input,
                              const struct analysis *analysis, const struct beats *beats);
void run_facts_free(struct run_facts *run);

/* Its count is 0 if the run has none of that name. */
struct run_beat *run_beat_named(struct run_facts *run, const char *name);
/* How often a beat comes in one of the run's steps; at least 1. */
double beats_in_a_step(const struct run_facts *run, const struct run_beat *beat);
