/* Finds a piece of work that both sides do. Their steps need not be that: a program that reads a
 * result once in 50 turns of its loop has steps of 50 turns. */
#pragma once

#include "analysis/diff/run_facts.h"

enum work_basis {
  BASIS_STEP,     /* the sides' steps are the same piece of work */
  BASIS_LAUNCHES, /* a launch of one kernel is */
  BASIS_RUN,      /* nothing smaller is, so the runs are taken to have done one job */
};

/* The *unit* is the first side's step; or the second's, if only that has steps; or else one launch
 * of the kernel, or the whole run. */
struct equal_work {
  enum work_basis basis;
  double steps[SIDES]; /* the mean of a run; 0 unless all runs of the side have steps */
  const char *kernel;  /* with BASIS_LAUNCHES, as is the next */
  double launches;     /* in a unit */
  double units[SIDES]; /* the mean of a run */
  bool lengths_differ; /* there are steps, and not all runs did as many units */
};

struct equal_work equal_work_of(const struct side_runs sides[SIDES]);

static inline bool has_steps(const struct equal_work *work) {
  return work->steps[BEFORE] > 0 || work->steps[AFTER] > 0;
}

static inline bool both_have_steps(const double steps[SIDES]) {
  return steps[BEFORE] > 0 && steps[AFTER] > 0;
}

/* The first that has steps, if any does. */
static inline enum side side_with_steps(const struct equal_work *work) {
  return work->steps[BEFORE] > 0 ? BEFORE : AFTER;
}

/* The beat by which a run's units are told, and how many of it one has. */
struct unit_beat {
  const struct run_beat *beat; /* NULL with BASIS_RUN */
  double in_a_unit;
};

struct unit_beat unit_beat_of(const struct equal_work *work, struct run_facts *run);
