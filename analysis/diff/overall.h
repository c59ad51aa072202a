/* What happened to the step, the run and the counts that need no timing. */
#pragma once

#include "analysis/diff/doubts.h"
#include "analysis/diff/equal_work.h"

/* The last three are in the order of enum counter_kind. */
enum overall_kind {
  OVERALL_ACTIVE, /* from the first command to the last */
  OVERALL_STEP,   /* of a unit of equal work */
  OVERALL_PROGRAM,
  OVERALL_LAUNCHES,
  OVERALL_BYTES,
  OVERALL_WAITS,
  OVERALL_KINDS
};

extern const char *const overall_names[OVERALL_KINDS];

struct overall_figure {
  struct change change;    /* NaN for a side on which it is unknown */
  double load_ns;          /* of a change in time, which the machine's load may explain */
  const char *why_unknown; /* a sentence, if the sides cannot be compared in it */
};

/* Where the runs' lengths differ, the counts are those for the work of the first side. */
struct overall {
  struct equal_work work;
  struct overall_figure figures[OVERALL_KINDS];
  bool is_one_run_each;
};

/* Its sentences are those of `sides` and `doubts`. */
struct overall overall_of(const struct side_runs sides[SIDES], const struct doubts *doubts);

/* A new phrase on what a figure is, such as "the median step". */
char *describe_overall(const struct overall *overall, enum overall_kind kind);
