#include "analysis/timing/steps.h"

#include "support/short_names.h"
#include "support/text.h"

enum { MOST_SEARCHED = 1 << 15, SLOW_PERCENT = 150, NOTICEABLE_NS = 100000 };

const char *const step_part_names[STEP_PARTS] = {"compute", "communication", "copies", "idle"};

static void keep_if_slow(struct steps *steps, struct step step) {
  for (size_t at = 0; at < SLOW_STEPS; at++) {
    if (step.ns > steps->slow[at].ns) {
      struct step displaced = steps->slow[at];
      steps->slow[at] = step;
      step = displaced;
    }
  }
}

static void count_as_steady(struct steps *steps, const struct step *step) {
  for (size_t part = 0; part < STEP_PARTS; part++)
    steps->mean_parts[part] += step->parts[part];
  keep_if_slow(steps, *step);
}

static void close_step(struct stepper *stepper, const struct device_time *time, int64_t end) {
  struct step step = stepper->open;
  step.ns = step.parts[STEP_IDLE] = (uint64_t)(MAX(end, step.start) - step.start);
  for (enum work work = 0; work < WORK_KINDS; work++) {
    uint64_t exposed = exposed_ns(time, work);
    /* Work that runs on into the next step counts here, as far as there is room. */
    step.parts[work] = MIN(exposed - MIN(step.parts[work], exposed), step.parts[STEP_IDLE]);
    step.parts[STEP_IDLE] -= step.parts[work];
  }
  stepper->result.count++;
  durations_add(&stepper->durations, step.ns);
  if (stepper->early.count < EARLY_STEPS)
    APPEND(stepper->early, step);
  else
    count_as_steady(&stepper->result, &step);
}

static bool begins_step(struct stepper *stepper, const struct stretch *work) {
  if (!stepper->result.range)
    return work->name == stepper->result.period.anchor;
  bool entered = false;
  for (; stepper->next_range < stepper->ranges.count &&
         stepper->ranges.items[stepper->next_range].start <= work->mark;
       entered = true)
    stepper->range_end = stepper->ranges.items[stepper->next_range++].end;
  if (stepper->next_range == stepper->ranges.count)
    stepper->next_range = stepper->ranges.count = 0;
  return entered && work->mark <= stepper->range_end;
}

static void follow(struct stepper *stepper, const struct stretch *work) {
  if (begins_step(stepper, work)) {
    if (stepper->open.number)
      close_step(stepper, &stepper->time, work->start);
    stepper->open = (struct step){.number = stepper->open.number + 1, .start = work->start};
    stepper->in_open = 0;
    for (enum work kind = 0; kind < WORK_KINDS; kind++)
      stepper->open.parts[kind] = exposed_ns(&stepper->time, kind);
  }
  device_time_add(&stepper->time, work);
  stepper->in_open++;
  if (stepper->result.range ? work->mark <= stepper->range_end
                            : stepper->in_open == stepper->result.period.length)
    stepper->at_last_inside = stepper->time;
}

static void end_search(struct stepper *stepper) {
  stepper->searched = true;
  if (!stepper->result.range && stepper->opening.count)
    stepper->result.period = period_find(stepper->opening.items, stepper->opening.count);
  FOR_EACH (work, stepper->opening)
    follow(stepper, work);
  free(stepper->opening.items);
  stepper->opening.items = NULL;
}

void stepper_take_work(struct stepper *stepper, const struct stretch *work) {
  if (!stepper->searched)
    APPEND(stepper->opening, *work);
  else if (stepper->result.range || stepper->result.period.anchor)
    follow(stepper, work);
  if (!stepper->searched && stepper->opening.count == MOST_SEARCHED)
    end_search(stepper);
}

void stepper_take_range(struct stepper *stepper, const struct stretch *range) {
  if (!stepper->result.range) {
    free(stepper->opening.items);
    free(stepper->early.items);
    durations_free(&stepper->durations);
    *stepper = (struct stepper){.result.range = range->name, .searched = true};
  }
  APPEND(stepper->ranges, *range);
}

static bool is_slow(const struct steps *steps, const struct step *step) {
  return step->ns / SLOW_PERCENT > steps->median_ns / 100 &&
         step->ns > steps->median_ns + NOTICEABLE_NS;
}

static void conclude(struct stepper *stepper) {
  struct steps *steps = &stepper->result;
  steps->median_ns = durations_percentile(&stepper->durations, 50);
  FOR_EACH (step, stepper->early) {
    if (steps->warm_up + 1 == step->number && is_slow(steps, step))
      steps->warm_up++;
    else
      count_as_steady(steps, step);
  }
  for (size_t part = 0; part < STEP_PARTS; part++)
    steps->mean_parts[part] /= MAX(steps->count - steps->warm_up, 1);
  while (steps->slow_count < SLOW_STEPS && is_slow(steps, &steps->slow[steps->slow_count]))
    steps->slow_count++;
}

void stepper_finish(struct stepper *stepper) {
  if (!stepper->searched)
    end_search(stepper);
  if (stepper->open.number && stepper->in_open >= stepper->result.period.length)
    close_step(stepper, &stepper->at_last_inside, any_work(&stepper->at_last_inside)->until);
  if (stepper->durations.count)
    conclude(stepper);
  free(stepper->ranges.items);
  free(stepper->early.items);
  durations_free(&stepper->durations);
  *stepper = (struct stepper){.result = stepper->result, .searched = true};
}

const char *step_cause(const struct steps *steps, const struct step *step) {
  size_t worst = 0;
  for (size_t part = 1; part < STEP_PARTS; part++)
    if (step->parts[part] + steps->mean_parts[worst] > step->parts[worst] + steps->mean_parts[part])
      worst = part;
  return step_part_names[worst];
}

char *describe_steps(const struct steps *steps) {
  if (steps->range)
    return format_text("the range %s", steps->range);
  OWNED char *first = short_kernel_name(steps->period.anchor);
  return format_text("%zu commands from %s on", steps->period.length, first);
}
