/* Cuts a process's work into steps, by a named range or by its period. A step lasts from the start
 * of its first command to that of the next step's. A zeroed stepper is ready. */
#pragma once

#include "analysis/timing/period.h"
#include "analysis/totals/durations.h"

enum { STEP_IDLE = WORK_KINDS, STEP_PARTS, EARLY_STEPS = 32, SLOW_STEPS = 5 };

struct step {
  uint64_t number; /* from 1 */
  int64_t start;
  uint64_t ns;
  uint64_t parts[STEP_PARTS];
};

struct steps {
  const char *range; /* NULL if they come from the period */
  struct period period;
  uint64_t count; /* 0 if there are none */
  uint64_t warm_up;
  uint64_t median_ns;
  uint64_t mean_parts[STEP_PARTS]; /* of the steps after the warm-up */
  struct step slow[SLOW_STEPS];    /* slowest first */
  size_t slow_count;
};

struct stepper {
  struct steps result;
  bool searched;
  ARRAY(struct stretch) opening; /* the work in which the period is looked for */
  ARRAY(struct stretch) ranges;
  size_t next_range;
  int64_t range_end;

  struct device_time time;
  struct step open; /* its parts are those before it */
  size_t in_open;
  struct device_time at_last_inside;
  ARRAY(struct step) early;
  struct durations durations;
};

void stepper_take_work(struct stepper *stepper, const struct stretch *work);
void stepper_take_range(struct stepper *stepper, const struct stretch *range);
void stepper_finish(struct stepper *stepper);

extern const char *const step_part_names[STEP_PARTS];
/* The part in which a slow step most exceeds the mean. */
const char *step_cause(const struct steps *steps, const struct step *step);
/* "the range step", or "12 commands from gemm on". A new string. */
char *describe_steps(const struct steps *steps);
