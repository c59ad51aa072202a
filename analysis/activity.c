#include "analysis/activity.h"

#include "analysis/missing.h"

#include <math.h>

struct queue_state {
  struct queue_key {
    const struct source *source;
    uint64_t queue;
  } key;
  const struct device *device;
  int64_t known_until; /* its oldest work in flight did not start before this */
  uint64_t in_flight;
};

struct measuring {
  struct activity *activity;
  struct index queues;
  struct map incomplete; /* the processes that left commands out */
  int64_t overwritten_until;
};

static bool is_in_flight(const struct event *event) {
  return event->outcome == OUTCOME_UNFINISHED && event->source->life != LIFE_OVER &&
         event->command->kind != GTAP_KIND_UNMAP;
}

static void follow_queue(void *state, const struct event *event) {
  struct measuring *measuring = state;
  const struct command *command = event->command;
  if (!command->device || !command_is_work(command))
    return;
  struct queue_key key = {event->source, command->queue};
  struct queue_state *queue = index_entry(&measuring->queues, &key, sizeof key, sizeof *queue);
  queue->device = command->device;
  if (event->outcome == OUTCOME_TIMED || (is_in_flight(event) && !queue->in_flight++))
    queue->known_until = MAX(queue->known_until, event->end);
  if (event->outcome == OUTCOME_BAD_TIMESTAMPS)
    measuring->activity->devices[command->device->number].lacks_some = true;
}

static void note_work(struct activity_row *device, uint64_t in_flight, int64_t known_until) {
  device->has_work = true;
  device->in_flight += in_flight;
  if (in_flight)
    device->known_until = MIN(device->known_until, known_until);
}

/* A blocking call's command has no record until it returns, and may be on any of its devices. */
static void take_open_call(void *state, const struct event *call) {
  struct measuring *measuring = state;
  if (call->source->life == LIFE_OVER || !(call->call.function->traits & GTAP_ENQUEUES))
    return;
  MAP_FOR_EACH (entry, &call->source->queues) {
    const struct device *device = ((const struct queue *)entry->value)->device;
    struct activity_row *row = device ? &measuring->activity->devices[device->number] : NULL;
    if (row)
      note_work(row, row->known_until > call->start, call->start);
  }
}

static void take_omission(void *state, const struct event *omission) {
  struct measuring *measuring = state;
  if (omission->range.reason == OMITTED_BY_OVERWRITING)
    measuring->overwritten_until = MAX(measuring->overwritten_until, omission->end);
  else
    map_put(&measuring->incomplete, (uintptr_t)omission->source->process, measuring);
}

static void mark_incomplete_devices(struct measuring *measuring, const struct source *source) {
  struct missing missing = {0};
  if (source->life != LIFE_OVER)
    missing_add_from_files(&missing, source->process);
  bool is_paused = source->life != LIFE_OVER && source->header.paused;
  bool has_hole = is_paused || map_get(&measuring->incomplete, (uintptr_t)source->process);
  if (!has_hole && !(missing.effects & MISSING_COMMANDS))
    return;
  MAP_FOR_EACH (entry, &source->queues) {
    const struct queue *queue = entry->value;
    if (!queue->device)
      continue;
    struct activity_row *device = &measuring->activity->devices[queue->device->number];
    device->lacks_some = true;
    device->has_hole |= has_hole;
  }
}

static void find_what_is_known(struct measuring *measuring, struct profile *profile,
                               const struct query *query) {
  struct activity_row *devices = measuring->activity->devices;
  for (size_t at = 0; at < profile->devices.entries.count; at++)
    devices[at].known_until = query->to;
  walk_once(profile, query,
            (struct pass){.state = measuring,
                          .take = {[EVENT_COMMAND] = follow_queue,
                                   [EVENT_OPEN_CALL] = take_open_call,
                                   [EVENT_NOT_RECORDED] = take_omission},
                          .selected_only = true,
                          .calls = CALLS_SUMMED});
  FOR_EACH (entry, measuring->queues.entries) {
    const struct queue_state *queue = *entry;
    note_work(&devices[queue->device->number], queue->in_flight, queue->known_until);
  }
  FOR_EACH (source, profile->sources)
    if ((*source)->process)
      mark_incomplete_devices(measuring, *source);
}

static void choose_stretch(struct activity *activity, struct interval window, uint64_t least_ns) {
  size_t known = 0;
  size_t unknown = 0;
  activity->stretch = window;
  for (size_t at = 0; at < activity->device_count; at++) {
    struct activity_row *device = &activity->devices[at];
    device->is_unknown = device->known_until < MIN(window.end, window.start + (int64_t)least_ns);
    unknown += device->is_unknown;
    known += device->has_work && !device->is_unknown;
    if (!device->is_unknown)
      activity->stretch.end = MIN(activity->stretch.end, device->known_until);
  }
  activity->is_unknown = unknown && !known;
}

static void count_part(struct activity_row *row, const struct event *event, struct interval part) {
  double share = event_ns(event) ? (double)(part.end - part.start) / (double)event_ns(event) : 1;
  uint64_t bytes = event->command->bytes;
  cover_add(&row->busy, part.start, part.end);
  row->count += share;
  row->bytes += bytes == GTAP_UNKNOWN ? NAN : share * (double)bytes;
  durations_add(&row->durations, event_ns(event));
}

/* NULL for a command that is neither a kernel nor a transfer. */
static struct activity_row *row_of(struct activity *activity, const struct command *command) {
  if (!command->kernel && !gtap_is_transfer(command->kind))
    return NULL;
  return index_entry(command->kernel ? &activity->kernels : &activity->transfers,
                     (const void *)&command->name, sizeof command->name,
                     sizeof(struct activity_row));
}

static void count_command(void *state, const struct event *event) {
  struct activity *activity = state;
  const struct command *command = event->command;
  struct activity_row *device =
      command->device ? &activity->devices[command->device->number] : NULL;
  struct interval part = {MAX(event->start, activity->stretch.start),
                          MIN(event->end, activity->stretch.end)};
  bool is_unknown = device && device->is_unknown;
  bool ran = event->outcome == OUTCOME_TIMED && part.start <= part.end;
  if (!ran && !(is_unknown && is_in_flight(event)))
    return;
  struct activity_row *row = row_of(activity, command);
  if (row) {
    row->kind = command->kind;
    row->is_unknown |= is_unknown || (device && device->has_hole);
  }
  if (ran && row)
    count_part(row, event, part);
  if (ran && device && command_is_work(command))
    count_part(device, event, part);
}

static int compare_rows(const void *left, const void *right) {
  const struct activity_row *a = *(struct activity_row *const *)left;
  const struct activity_row *b = *(struct activity_row *const *)right;
  return a->busy.ns != b->busy.ns ? COMPARE(b->busy.ns, a->busy.ns) : strcmp(a->name, b->name);
}

void activity_measure(struct activity *activity, struct profile *profile, const struct query *query,
                      uint64_t least_ns) {
  size_t devices = profile->devices.entries.count;
  *activity = (struct activity){.devices = must(calloc(devices + 1, sizeof *activity->devices)),
                                .device_count = devices};
  struct measuring measuring = {.activity = activity, .overwritten_until = query->from};
  find_what_is_known(&measuring, profile, query);
  int64_t from = MIN(measuring.overwritten_until, query->to);
  /* What a flight recorder has kept may be shorter than that, and no later update has more. */
  if (from > query->from)
    least_ns = MIN(least_ns, (uint64_t)(query->to - from) / 2);
  choose_stretch(activity, (struct interval){from, query->to}, least_ns);
  index_free(&measuring.queues);
  map_free(&measuring.incomplete);
  walk_once(profile, query,
            (struct pass){.state = activity,
                          .take = {[EVENT_COMMAND] = count_command},
                          .selected_only = true,
                          .calls = CALLS_SUMMED});
  SORT(activity->kernels.entries, compare_rows);
  SORT(activity->transfers.entries, compare_rows);
}

static void free_rows(struct index *rows) {
  FOR_EACH (row, rows->entries)
    durations_free(&((struct activity_row *)*row)->durations);
  index_free(rows);
}

void activity_free(struct activity *activity) {
  for (size_t at = 0; at < activity->device_count; at++)
    durations_free(&activity->devices[at].durations);
  free(activity->devices);
  free_rows(&activity->kernels);
  free_rows(&activity->transfers);
}
