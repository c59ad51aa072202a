#include "analysis/diff/beats.h"

#include "format/range_names.h"

#include <string.h>

static void keep_if_quick(struct beat *beat, double ns) {
  if (beat->quickest_count == QUICKEST_KEPT && ns >= beat->quickest[QUICKEST_KEPT - 1])
    return;
  size_t at = beat->quickest_count < QUICKEST_KEPT ? beat->quickest_count++ : QUICKEST_KEPT - 1;
  for (; at && beat->quickest[at - 1] > ns; at--)
    beat->quickest[at] = beat->quickest[at - 1];
  beat->quickest[at] = ns;
}

static struct beat *add_occurrence(struct beats *beats, const struct process *process,
                                   const char *name, int64_t time) {
  struct beat_key key = {process, name};
  struct beat *beat = index_entry(&beats->all, &key, sizeof key, sizeof *beat);
  beat->stride = MAX(beat->stride, 1);
  /* Queues may start their commands in another order than they got them. */
  time = beat->count ? MAX(time, beat->latest) : time;
  /* The first steps may only fill a pipeline. */
  if (beat->count > 2)
    keep_if_quick(beat, (double)time - (double)beat->latest);
  beat->latest = time;
  if (beat->count++ % beat->stride)
    return beat;
  if (beat->marks.count == MOST_STRETCHES) {
    beat->marks.count /= 2;
    beat->stride *= 2;
    for (size_t at = 0; at < beat->marks.count; at++)
      beat->marks.items[at] = beat->marks.items[2 * at];
  }
  struct beat_mark mark = beats->processes[process->number].reached;
  mark.time = time;
  APPEND(beat->marks, mark);
  return beat;
}

static double work_items_of(const struct shape *shape) {
  double items = 1;
  for (size_t at = 0; at < COUNT_OF(shape->global); at++)
    items *= shape->global[at] && shape->global[at] != GTAP_UNKNOWN ? (double)shape->global[at] : 1;
  return items;
}

/* Launches come in the host's order, as waits do, so chance does not change what lies between. */
static void take_launch(void *state, const struct event *launch) {
  struct beats *beats = state;
  const struct command *command = launch->command;
  if (!command_is_work(command))
    return;
  const struct process *process = launch->source->process;
  struct beat *beat = add_occurrence(beats, process, command->name, launch->start);
  beat->is_launch = !gtap_is_transfer(command->kind);
  beat->work_items += work_items_of(&command->shape);
  struct beat_mark *reached = &beats->processes[process->number].reached;
  reached->time = MAX(reached->time, launch->end);
  reached->device_ns += event_ns(launch);
  reached->counts[COUNT_LAUNCHES] += beat->is_launch;
  if (!beat->is_launch && command->bytes != GTAP_UNKNOWN)
    reached->counts[COUNT_BYTES] += command->bytes;
}

static void take_range(void *state, const struct event *range) {
  struct beats *beats = state;
  const char *name = event_text(range, 0);
  if (range->range.kind == GTAP_RANGE_MARK || !name || !is_range_named(name, "step", 4))
    return;
  const struct process *process = range->source->process;
  struct process_progress *progress = &beats->processes[process->number];
  /* As in analysis/timing/steps.h, a range inside a step is part of that step. */
  if ((range->range.kind == GTAP_RANGE_FREE ? range->end : range->start) < progress->range_end)
    return;
  progress->range_end = range->end;
  add_occurrence(beats, process, NULL, MAX(range->start, progress->reached.time));
}

static void take_wait(void *state, const struct event *wait, const struct own_line *line) {
  (void)line;
  struct beats *beats = state;
  beats->processes[wait->source->process->number].reached.counts[COUNT_WAITS]++;
}

static void take_sample(void *state, const struct event *sample, const struct sample_use *use) {
  struct beats *beats = state;
  if (use->role != ROLE_HOST && use->role != ROLE_DEVICE_WAIT)
    return;
  double ns = (double)use->span.end - (double)use->span.start;
  beats->sampled_ns += ns;
  beats->starved_ns += sample->sample.state == GTAP_WAITING_FOR_CPU ? ns : 0;
}

void beats_begin(struct beats *beats, struct walk *walk) {
  size_t processes = walk->profile->processes.entries.count + 1;
  *beats = (struct beats){.processes = must(calloc(processes, sizeof *beats->processes))};
  for (size_t at = 0; at < processes; at++)
    beats->processes[at].reached.time = beats->processes[at].range_end = INT64_MIN;
  walk_add(walk, (struct pass){.state = beats,
                               .take = {[EVENT_RANGE] = take_range, [EVENT_LAUNCH] = take_launch},
                               .calls = CALLS_SUMMED});
  lines_observe(&beats->lines, walk, (struct line_observer){beats, take_sample, take_wait});
}

void beats_end(struct beats *beats) {
  lines_end(&beats->lines);
}

void beats_free(struct beats *beats) {
  FOR_EACH (beat, beats->all.entries)
    free(((struct beat *)*beat)->marks.items);
  index_free(&beats->all);
  lines_free(&beats->lines);
  free(beats->processes);
}

static size_t first_steady_mark(const struct beat *beat) {
  return beat->marks.count / 4;
}

struct count_rate beat_rate(const struct beat *beat, enum counter_kind kind) {
  const struct beat_mark *marks = beat->marks.items;
  size_t first = first_steady_mark(beat);
  size_t last = beat->marks.count - 1;
  uint64_t least = UINT64_MAX;
  uint64_t most = 0;
  for (size_t at = first; at < last; at++) {
    least = MIN(least, marks[at + 1].counts[kind] - marks[at].counts[kind]);
    most = MAX(most, marks[at + 1].counts[kind] - marks[at].counts[kind]);
  }
  double occurrences = (double)((last - first) * beat->stride);
  return (struct count_rate){(double)(marks[last].counts[kind] - marks[first].counts[kind]) /
                                 occurrences,
                             (double)(most - least) / occurrences};
}

struct interval beat_steady_span(const struct beat *beat, double *occurrences) {
  *occurrences = (double)((beat->marks.count - 1 - first_steady_mark(beat)) * beat->stride);
  return (struct interval){beat->marks.items[first_steady_mark(beat)].time,
                           beat->marks.items[beat->marks.count - 1].time};
}

struct run_pace beat_pace(const struct beat *beat, size_t stretches) {
  const struct beat_mark *marks = beat->marks.items;
  size_t last = beat->marks.count - 1;
  size_t count = MAX(MIN(stretches, last), 1);
  double times[MOST_STRETCHES];
  for (size_t at = 0; at < count; at++) {
    size_t from = at * last / count;
    size_t to = (at + 1) * last / count;
    times[at] =
        ((double)marks[to].time - (double)marks[from].time) / (double)((to - from) * beat->stride);
  }
  return pace_of(times, count);
}
