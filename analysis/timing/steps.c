#include "analysis/timing/steps.h"

#include "format/limits.h"
#include "support/short_names.h"
#include "support/text.h"

#include <string.h>

enum { SLOW_PERCENT = 150, NOTICEABLE_NS = 100000, MOST_SEARCHES = 7 };

const char *const part_names[PART_COUNT] = {"compute", "communication", "copies", "idle",
                                            "not recorded"};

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
  for (size_t part = 0; part < PART_COUNT; part++)
    steps->mean_parts[part] += step->parts[part];
  keep_if_slow(steps, *step);
}

static void extend_spans(struct stepper *stepper, const struct step *step) {
  struct steps *steps = &stepper->result;
  steps->steady.end = step->start + (int64_t)step->ns;
  steps->steady_commands.end = step->commands.end;
  steps->steady_on_host.end = step->on_host.end;
  if (step->number < stepper->first_asked || step->number > stepper->last_asked)
    return;
  if (steps->asked_on_host.start >= steps->asked_on_host.end)
    steps->asked_on_host.start = step->on_host.start;
  steps->asked_on_host.end = step->on_host.end;
}

static void close_step(struct stepper *stepper, const struct device_time *time, int64_t end) {
  struct step step = stepper->open;
  step.ns = step.parts[PART_IDLE] = (uint64_t)(MAX(end, step.start) - step.start);
  for (enum work_kind work = 0; work < WORK_KINDS; work++) {
    uint64_t exposed = exposed_ns(time, work);
    /* Work that runs on into the next step counts here, as far as there is room. */
    step.parts[work] = MIN(exposed - MIN(step.parts[work], exposed), step.parts[PART_IDLE]);
    step.parts[PART_IDLE] -= step.parts[work];
  }
  if (stepper->result.count++ == EARLY_STEPS)
    stepper->after_early = step;
  extend_spans(stepper, &step);
  if (stepper->list)
    step_list_add(stepper->list, (struct host_step){step.number, step.on_host});
  step_series_add(&stepper->series, &step);
  durations_add(&stepper->durations, step.ns);
  for (size_t part = 0; part < PART_COUNT; part++)
    durations_add(&stepper->part_durations[part], step.parts[part]);
  if (stepper->early.count < EARLY_STEPS)
    APPEND(stepper->early, step);
  else
    count_as_steady(&stepper->result, &step);
}

static bool begins_step(struct stepper *stepper, const struct work *work) {
  if (!stepper->result.range)
    return turn_take(&stepper->turn, &stepper->result.period, work);
  bool entered = false;
  for (; stepper->next_range < stepper->ranges.count &&
         stepper->ranges.items[stepper->next_range].start <= work->enqueued;
       entered = true)
    stepper->range = stepper->ranges.items[stepper->next_range++];
  if (stepper->next_range == stepper->ranges.count)
    stepper->next_range = stepper->ranges.count = 0;
  return entered && work->enqueued <= stepper->range.end;
}

/* For a step that no other follows directly. It counts if all of its work is there. Only a range
 * can show that of a step that a hole follows, since the hole may be a part of every period. */
static void close_last_step(struct stepper *stepper, int64_t missing_since) {
  bool is_whole = stepper->result.range ? stepper->range.end <= missing_since
                                        : missing_since == NOTHING_MISSING &&
                                              stepper->in_open >= stepper->result.period.length;
  int64_t end = any_work(&stepper->at_last_inside)->until;
  stepper->open.on_host.end =
      stepper->result.range ? stepper->open_range_end + 1 : MIN(stepper->open.on_host.end, end);
  if (stepper->is_open && is_whole)
    close_step(stepper, &stepper->at_last_inside,
               stepper->result.range ? MAX(end, stepper->open_range_end) : end);
  stepper->is_open = false;
}

/* What the host does in a range before its first launch, such as loading data, is part of its step.
 * But the step before lasts as long as the device is still doing its work. */
static int64_t start_of_step(const struct stepper *stepper, const struct work *first) {
  if (!stepper->result.range || first->missing_since != NOTHING_MISSING)
    return first->start;
  const struct cover *earlier = any_work(&stepper->time);
  int64_t start = earlier->begun ? MAX(stepper->range.start, earlier->until) : stepper->range.start;
  return MIN(start, first->start);
}

static void follow(struct stepper *stepper, const struct work *work) {
  if (work->missing_since != NOTHING_MISSING)
    close_last_step(stepper, work->missing_since);
  if (begins_step(stepper, work)) {
    int64_t start = start_of_step(stepper, work);
    int64_t on_host = stepper->result.range ? stepper->range.start : work->enqueued;
    stepper->open.commands.end = work->earlier;
    stepper->open.on_host.end = on_host;
    if (stepper->is_open)
      close_step(stepper, &stepper->time, start);
    stepper->open = (struct step){.number = stepper->open.number + 1,
                                  .start = start,
                                  .commands.first = work->earlier,
                                  .on_host = {on_host, INT64_MAX}};
    stepper->open_range_end = stepper->range.end;
    stepper->is_open = true;
    stepper->in_open = 0;
    for (enum work_kind kind = 0; kind < WORK_KINDS; kind++)
      stepper->open.parts[kind] = exposed_ns(&stepper->time, kind);
  }
  device_time_add(&stepper->time, work);
  stepper->in_open++;
  if (stepper->result.range ? work->enqueued <= stepper->range.end
                            : stepper->in_open == stepper->result.period.length) {
    stepper->at_last_inside = stepper->time;
    stepper->open.commands.end = work->earlier + 1;
  } else if (stepper->in_open == stepper->result.period.length + 1) {
    stepper->open.on_host.end = work->enqueued;
  }
}

/* Long rows of one command are no sign of steps. */
static bool is_varied(const struct work *work, size_t count) {
  enum { LONG_ROW = 10 };
  size_t changes = 0;
  for (size_t at = 1; at < count; at++)
    changes += work[at].name != work[at - 1].name;
  return changes * LONG_ROW > count;
}

/* A long start-up may fill the search. The next one then has the later half of its work. */
static void search(struct stepper *stepper, bool is_last) {
  struct work *work = stepper->opening.items;
  size_t count = stepper->opening.count;
  stepper->searches++;
  stepper->is_varied |= is_varied(work, count);
  if (count)
    stepper->result.period = period_find(work, count);
  if (!stepper->result.period.anchor && !is_last) {
    stepper->opening.count -= count / 2;
    memmove(work, work + count / 2, stepper->opening.count * sizeof *work);
    return;
  }
  stepper->searched = true;
  for (size_t at = 0; stepper->result.period.anchor && at < count; at++)
    follow(stepper, &work[at]);
  free(work);
  stepper->opening.items = NULL;
}

void stepper_take_work(struct stepper *stepper, const struct work *work) {
  if (!stepper->searched)
    APPEND(stepper->opening, *work);
  else if (stepper->result.range || stepper->result.period.anchor)
    follow(stepper, work);
  stepper->result.is_past_search = stepper->is_varied && !stepper->result.period.anchor;
  if (!stepper->searched && stepper->opening.count == MOST_STEP_SEARCH)
    search(stepper, stepper->searches + 1 == MOST_SEARCHES);
}

static void free_counts(struct stepper *stepper) {
  free(stepper->early.items);
  step_series_free(&stepper->series);
  durations_free(&stepper->durations);
  for (size_t part = 0; part < PART_COUNT; part++)
    durations_free(&stepper->part_durations[part]);
}

void stepper_take_range(struct stepper *stepper, const char *name, struct interval range,
                        bool is_free) {
  if (!stepper->result.range) {
    free(stepper->opening.items);
    free_counts(stepper);
    if (stepper->list)
      step_list_clear(stepper->list);
    *stepper = (struct stepper){stepper->first_asked, stepper->last_asked, stepper->list,
                                .result.range = name, .searched = true};
  } else if ((is_free ? range.end : range.start) < stepper->last_range_end) {
    return;
  }
  stepper->last_range_end = range.end;
  APPEND(stepper->ranges, range);
}

static bool is_slow(const struct step *step, uint64_t usual_ns) {
  return step->ns / SLOW_PERCENT > usual_ns / 100 && step->ns > usual_ns + NOTICEABLE_NS;
}

static uint64_t count_warm_up(const struct stepper *stepper, uint64_t usual_ns) {
  uint64_t warm_up = 0;
  FOR_EACH (step, stepper->early)
    warm_up += warm_up + 1 == step->number && is_slow(step, usual_ns);
  return warm_up;
}

/* The steps after the change have taken the places of the outliers before it. */
static void keep_slow_before_change(struct steps *steps, const struct step_series *series) {
  memset(steps->slow, 0, sizeof steps->slow);
  FOR_EACH (bin, series->bins)
    if (bin->slowest.number > steps->warm_up && bin->slowest.number < steps->change.number)
      keep_if_slow(steps, bin->slowest);
}

static void conclude(struct stepper *stepper) {
  struct steps *steps = &stepper->result;
  steps->median_ns = durations_percentile(&stepper->durations, 50);
  steps->change = step_series_change(&stepper->series, count_warm_up(stepper, steps->median_ns));
  uint64_t usual_ns = steps->change.number ? steps->change.before_ns : steps->median_ns;
  steps->warm_up = count_warm_up(stepper, usual_ns);
  const struct step *first = steps->warm_up < stepper->early.count
                                 ? &stepper->early.items[steps->warm_up]
                                 : &stepper->after_early;
  steps->steady.start = first->start;
  steps->steady_on_host.start = first->on_host.start;
  steps->steady_commands.first = first->commands.first;
  for (size_t at = steps->warm_up; at < stepper->early.count; at++)
    count_as_steady(steps, &stepper->early.items[at]);
  if (steps->change.number) {
    steps->change.steps_before -= MIN(steps->warm_up, steps->change.steps_before);
    keep_slow_before_change(steps, &stepper->series);
  }
  for (size_t part = 0; part < PART_COUNT; part++) {
    steps->mean_parts[part] /= MAX(steps->count - steps->warm_up, 1);
    steps->median_parts[part] = durations_percentile(&stepper->part_durations[part], 50);
  }
  while (steps->slow_count < SLOW_STEPS && is_slow(&steps->slow[steps->slow_count], usual_ns))
    steps->slow_count++;
}

void stepper_finish(struct stepper *stepper) {
  if (!stepper->searched)
    search(stepper, true);
  stepper->result.is_past_search &= !stepper->result.period.anchor;
  close_last_step(stepper, NOTHING_MISSING);
  if (stepper->durations.count)
    conclude(stepper);
  free(stepper->ranges.items);
  free_counts(stepper);
  *stepper = (struct stepper){.result = stepper->result, .searched = true};
}

static void doubt_idle_time(uint64_t parts[PART_COUNT]) {
  parts[PART_NOT_RECORDED] += parts[PART_IDLE];
  parts[PART_IDLE] = 0;
}

void steps_doubt_idle_time(struct steps *steps) {
  doubt_idle_time(steps->mean_parts);
  doubt_idle_time(steps->median_parts);
  for (size_t at = 0; at < steps->slow_count; at++)
    doubt_idle_time(steps->slow[at].parts);
}

const char *step_cause(const struct steps *steps, const struct step *step) {
  size_t worst = 0;
  int64_t most_growth = INT64_MIN;
  for (size_t part = 0; part < PART_COUNT; part++) {
    int64_t growth = (int64_t)(step->parts[part] - steps->median_parts[part]);
    if (step->parts[part] && growth > most_growth) {
      worst = part;
      most_growth = growth;
    }
  }
  return part_names[worst];
}

char *describe_steps(const struct steps *steps) {
  if (steps->range)
    return format_text("the range %s", steps->range);
  OWNED char *first = short_kernel_name(steps->period.anchor);
  if (steps->period.needs_wait && steps->period.length == 1)
    return format_text("one launch of %s and a wait", first);
  return format_text("%zu commands from %s on", steps->period.length, first);
}
