/* The times of a run's steps in bounded memory, and the lasting change that they may show. */
#pragma once

#include "analysis/timing/work.h"
#include "merge/timeline.h"
#include "support/alloc.h"

struct step {
  uint64_t number; /* from 1 */
  int64_t start;
  uint64_t ns;
  uint64_t parts[PART_COUNT];
  struct command_span commands;
  struct interval on_host; /* in which its work was launched */
};

/* The step became slower for good. If that was gradual, `number` and `start` are where the early,
 * fast part ends, and `after_ns` is the typical step at the end of the run. */
struct step_change {
  uint64_t number; /* of the first slower step; 0 if there is no change */
  int64_t start;
  uint64_t before_ns;
  uint64_t after_ns;
  uint64_t steps_before; /* without the warm-up */
  uint64_t steps_after;
  bool is_gradual;
};

struct step_place {
  uint64_t earlier; /* how many steps were counted before it */
  uint64_t number;
  int64_t start;
};

/* Steps that follow each other. */
struct step_bin {
  struct step_place first;
  uint64_t ns; /* of one that was picked by chance, so that no rhythm of the program can bias it */
  struct step_place jump; /* where the time rose most sharply */
  double jump_ratio;
  struct step slowest;
};

enum { JUMP_STEPS = 3 };

/* A zeroed one is empty. */
struct step_series {
  ARRAY(struct step_bin) bins;
  unsigned doublings; /* of the bins' length, from one step */
  uint64_t count;
  uint64_t chance;
  struct {
    struct step_place place;
    uint64_t ns;
  } recent[2 * JUMP_STEPS];
};

void step_series_add(struct step_series *series, const struct step *step);
/* It leaves out the first `warm_up` steps, but counts them in `steps_before`. */
struct step_change step_series_change(const struct step_series *series, uint64_t warm_up);
void step_series_free(struct step_series *series);
