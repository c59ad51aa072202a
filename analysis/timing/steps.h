/* Cuts a process's work into steps, by a named range or by its period. A step lasts until the next
 * one starts. One of which a part was not recorded is left out. A zeroed stepper is ready. */
#pragma once

#include "analysis/timing/period.h"
#include "analysis/timing/step_list.h"
#include "analysis/timing/step_series.h"
#include "analysis/totals/durations.h"
#include "merge/timeline.h"

enum { EARLY_STEPS = 32, SLOW_STEPS = 5 };

struct steps {
  const char *range; /* NULL if they come from the period */
  struct period period;
  bool is_past_search; /* varied work had no period, and went on after the search */
  uint64_t count;      /* 0 if there are none */
  uint64_t warm_up;
  /* From the first step after the warm-up to the end of the last. Before it is the start-up. */
  struct interval steady;
  struct command_span steady_commands;
  /* When the host launched those steps, and the ones that were asked for. The latter may be empty.
   */
  struct interval steady_on_host;
  struct interval asked_on_host;
  struct step_change change;
  uint64_t median_ns;
  uint64_t mean_parts[PART_COUNT]; /* of the steps after the warm-up */
  uint64_t median_parts[PART_COUNT];
  struct step slow[SLOW_STEPS]; /* slowest first; none is after the change */
  size_t slow_count;
};

struct stepper {
  uint64_t first_asked; /* these three may be set before any work is taken */
  uint64_t last_asked;
  struct step_list *list; /* it gets each step that counts */
  struct steps result;
  bool searched;
  unsigned searches;
  bool is_varied;             /* the work that was searched */
  ARRAY(struct work) opening; /* the work in which the period is looked for */
  ARRAY(struct interval) ranges;
  size_t next_range;
  struct interval range;  /* the latest that the work has reached */
  int64_t last_range_end; /* of the latest, which the work may not have reached */

  struct turn turn;
  struct device_time time;
  struct step open; /* its parts are those before it */
  int64_t open_range_end;
  bool is_open;
  size_t in_open;
  struct device_time at_last_inside;
  ARRAY(struct step) early;
  struct step after_early;
  struct step_series series;
  struct durations durations;
  struct durations part_durations[PART_COUNT];
};

void stepper_take_work(struct stepper *stepper, const struct work *work);
/* Steps are then cut by ranges, and not by the period. A range that begins inside a step's range is
 * part of that step, unless it is free and ends later, as in a pipeline. */
void stepper_take_range(struct stepper *stepper, const char *name, struct interval range,
                        bool is_free);
/* Fills in the result, and frees the rest. A second call does nothing. */
void stepper_finish(struct stepper *stepper);

/* For a process whose commands are not all there. */
void steps_doubt_idle_time(struct steps *steps);

extern const char *const part_names[PART_COUNT];
/* The part in which a slow step most exceeds the median, which no outlier moves. */
const char *step_cause(const struct steps *steps, const struct step *step);
/* "the range step", or "12 commands from gemm on". A new string. */
char *describe_steps(const struct steps *steps);
