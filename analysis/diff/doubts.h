/* What makes two sides' runs less comparable than they look. A zeroed struct has no doubt. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/diff/noise.h"

struct doubts {
  struct index strings;
  struct index mishaps;
  size_t runs[SIDES];
  size_t serialised_runs[SIDES];
  uint64_t most_refused[SIDES];      /* launches, in one run */
  uint64_t most_processes[SIDES];    /* that gave a device work */
  const char *scope;                 /* the options by which the runs left commands out */
  const char *devices[SIDES];        /* the models that ran each side's first run */
  struct level_totals clocks[SIDES]; /* of the devices, while kernels ran */

  bool scopes_differ; /* the runs did not all record the same part of their programs */
  struct strings warnings;
  /* Each is the first reason of its kind, as a sentence; or NULL. */
  char *why_broken;      /* a run may not have done its whole work */
  char *why_other_times; /* the sides' times were taken differently */
};

/* `input` names it in warnings. */
void doubts_add_run(struct doubts *doubts, enum side side, const char *input,
                    const struct analysis *analysis, const struct diagnoses *diagnoses);
/* Settles `scopes_differ`. */
void doubts_compare_mishaps(struct doubts *doubts);
/* Adds the remaining warnings. */
void doubts_conclude(struct doubts *doubts);
void doubts_free(struct doubts *doubts);
