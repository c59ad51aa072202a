#include "merge/stream/walk.h"

#include "merge/stream/pairing.h"
#include "merge/stream/read_ahead.h"
#include "merge/timeline.h"

#include <math.h>

const char *const command_kind_names[GTAP_KIND_COUNT] = {
    [GTAP_KIND_OTHER] = "other",
    [GTAP_KIND_KERNEL] = "kernel",
    [GTAP_KIND_HOST_TO_DEVICE] = "host_to_device",
    [GTAP_KIND_DEVICE_TO_HOST] = "device_to_host",
    [GTAP_KIND_DEVICE_TO_DEVICE] = "device_to_device",
    [GTAP_KIND_HOST_TO_HOST] = "host_to_host",
    [GTAP_KIND_PEER_TO_PEER] = "peer_to_peer",
    [GTAP_KIND_FILL] = "fill",
    [GTAP_KIND_MAP] = "map",
    [GTAP_KIND_UNMAP] = "unmap",
    [GTAP_KIND_MIGRATE] = "migrate",
    [GTAP_KIND_MARKER] = "marker",
    [GTAP_KIND_BARRIER] = "barrier",
    [GTAP_KIND_COMMAND_BUFFER] = "command_buffer",
    [GTAP_KIND_COPY] = "copy",
};
const char *const outcome_names[OUTCOME_COUNT] = {"timed", "failed", "unfinished",
                                                  "bad_timestamps"};
const char *const memory_space_names[GTAP_SPACE_COUNT] = {"device", "shared", "host"};

/* A duration is absurd past twice the time that the host saw it take, plus a coarse clock's step.
 */
enum { ABSURD_FACTOR = 2, COARSEST_CLOCK_NS = 20 * NS_PER_MS };

/* A source's commands of which one record has been read: the submission, or ALREADY_COMPLETED. */
struct open_commands {
  size_t chunks_left;
  struct step *last_planned;
  int64_t unread_until; /* completions up to this time may have been overwritten or passed over */
  struct map by_id;
};

static char already_completed;
#define ALREADY_COMPLETED ((void *)&already_completed)

struct step {
  struct chunk *chunk;
  int64_t earliest;
  struct open_commands *open;
  int64_t next_of_source; /* the earliest in its source's next step */
};

struct walk {
  const struct visitor *visitor;
  struct window window;
  struct read_ahead *ahead;
  const struct source *source;
  struct open_commands *open;
  struct tick_scale scale;
  uint64_t thread;
  struct record record;
  struct twins twins;
  struct readings *readings; /* for the next completion */
  ARRAY(struct readings *) all_readings;
  ARRAY(struct command_event) completed;
  ARRAY(struct command_event *) timed;
  ARRAY(struct placement *) placements;
};

static struct origin origin_of(const struct walk *walk) {
  int64_t start = timeline_time(&walk->scale, walk->record.start);
  int64_t end = timeline_time(&walk->scale, walk->record.start + walk->record.duration);
  return (struct origin){walk->source, walk->thread, start, (uint64_t)(MAX(end, start) - start)};
}

static int64_t status_of(uint64_t field) {
  return field == GTAP_UNKNOWN ? 0 : gtap_to_signed(field);
}

static void take_call(const struct walk *walk) {
  uint32_t number = walk->record.type - GTAP_FIRST_CALL;
  struct call_event event = {origin_of(walk), api_function(walk->source->api, number), number,
                             status_of(walk->record.fields[CALL_STATUS]), &walk->record};
  walk->visitor->call(walk->visitor->context, &event);
}

static void take_build(const struct walk *walk) {
  const struct record *record = &walk->record;
  struct build_event event = {origin_of(walk),
                              api_function(walk->source->api, record->fields[BUILD_FUNCTION]),
                              status_of(record->fields[BUILD_STATUS]),
                              record_text(record, BUILD_OPTIONS),
                              record_text(record, BUILD_LOG),
                              record->fields[BUILD_PROGRAM]};
  walk->visitor->build(walk->visitor->context, &event);
}

static void take_allocation(const struct walk *walk) {
  const uint64_t *fields = walk->record.fields;
  if (fields[ALLOCATION_SPACE] >= GTAP_SPACE_COUNT)
    return;
  struct allocation_event event = {origin_of(walk),
                                   fields[ALLOCATION_FREED] == 1,
                                   (enum gtap_memory_space)fields[ALLOCATION_SPACE],
                                   fields[ALLOCATION_HANDLE],
                                   fields[ALLOCATION_BYTES],
                                   fields[ALLOCATION_IN_USE]};
  walk->visitor->allocation(walk->visitor->context, &event);
}

static void take_range(const struct walk *walk) {
  const struct record *record = &walk->record;
  struct range_event event = {origin_of(walk), record_text(record, RANGE_NAME),
                              record->fields[RANGE_KIND] == GTAP_RANGE_MARK,
                              record->fields[RANGE_KIND] == GTAP_RANGE_NESTED};
  event.origin.thread = record->fields[RANGE_THREAD];
  walk->visitor->range(walk->visitor->context, &event);
}

/* Returns false if the reader's filter leaves it out. */
static bool read_command(const struct walk *walk, struct command_event *command) {
  const struct source *source = walk->source;
  const uint64_t *fields = walk->record.fields;
  struct origin origin = origin_of(walk);
  *command = (struct command_event){
      .source = source,
      .id = fields[COMMAND_ID],
      .thread = fields[COMMAND_THREAD],
      .function = api_function(source->api, fields[COMMAND_FUNCTION]),
      .kind = command_kind_of(fields[COMMAND_KIND]),
      .queue = fields[COMMAND_QUEUE],
      .device = source_queue_device(source, fields[COMMAND_QUEUE]),
      .bytes = fields[COMMAND_BYTES],
      .blocking = fields[COMMAND_BLOCKING] == 1,
      .pageable = fields[COMMAND_PAGEABLE] == 1,
      .outcome = OUTCOME_UNFINISHED,
      .time = {.enqueued = origin.start, .seen = origin.start + (int64_t)origin.duration},
  };
  memcpy(command->shape.global, &fields[COMMAND_GLOBAL_SIZE], sizeof command->shape.global);
  memcpy(command->shape.local, &fields[COMMAND_LOCAL_SIZE], sizeof command->shape.local);
  if (UNLIKELY(fields[COMMAND_STACK] != GTAP_UNKNOWN))
    command->stack = map_get(&source->stacks, fields[COMMAND_STACK]);
  if (command->kind != GTAP_KIND_KERNEL)
    return true;
  const struct kernel *kernel = map_get(&source->kernels, fields[COMMAND_KERNEL]);
  command->kernel = kernel ? kernel->name : "(unknown kernel)";
  command->resources = kernel ? kernel->resources : RESOURCES_UNKNOWN;
  command->resources.shared_bytes = fields[COMMAND_SHARED_BYTES];
  command->resources.scratch_bytes = fields[COMMAND_SCRATCH_BYTES];
  command->resources.carveout = fields[COMMAND_CARVEOUT];
  if (fields[COMMAND_REGISTERS] != GTAP_UNKNOWN)
    command->resources.registers = fields[COMMAND_REGISTERS];
  return !kernel || !kernel->left_out;
}

static void take_reading(struct walk *walk) {
  struct counter_reading reading = {
      .counter = map_get(&walk->source->counters, walk->record.fields[READING_COUNTER])};
  memcpy(&reading.value, &walk->record.fields[READING_VALUE], sizeof reading.value);
  if (!reading.counter || !isfinite(reading.value))
    return;
  if (!walk->readings)
    APPEND(walk->all_readings, walk->readings = NEW(struct readings));
  APPEND(*walk->readings, reading);
}

static void take_submission(const struct walk *walk) {
  uint64_t id = walk->record.fields[COMMAND_ID];
  void *earlier = map_take(&walk->open->by_id, id);
  if (earlier == ALREADY_COMPLETED)
    return;
  struct command_event *command = earlier ? earlier : must(malloc(sizeof *command));
  if (!read_command(walk, command) || !map_put(&walk->open->by_id, id, command))
    free(command);
}

/* A device's time difference, or -1 if it is unknown or runs backwards. */
static int64_t interval_of(uint64_t field) {
  return field < (uint64_t)TIMELINE_LIMIT ? (int64_t)field : -1;
}

static enum outcome judge(const struct command_event *command) {
  const struct placement *time = &command->time;
  if (command->status)
    return OUTCOME_FAILED;
  if (!time->device_start || time->device_start == GTAP_UNKNOWN || time->duration < 0 ||
      (time->duration - COARSEST_CLOCK_NS) / ABSURD_FACTOR > time->seen - time->enqueued)
    return OUTCOME_BAD_TIMESTAMPS;
  return OUTCOME_TIMED;
}

static void take_completion(struct walk *walk) {
  const uint64_t *fields = walk->record.fields;
  struct command_event command;
  bool wanted = read_command(walk, &command);
  command.readings = walk->readings;
  walk->readings = NULL;
  if (!wanted)
    return;
  command.status = status_of(fields[COMPLETION_STATUS]);
  command.time.device_start = fields[COMPLETION_START];
  command.time.duration = interval_of(fields[COMPLETION_DURATION]);
  command.time.since_queued = interval_of(fields[COMPLETION_SINCE_QUEUED]);
  command.since_submitted = interval_of(fields[COMPLETION_SINCE_SUBMITTED]);
  command.outcome = judge(&command);
  APPEND(walk->completed, command);

  void *submission = map_take(&walk->open->by_id, command.id);
  if (!submission)
    map_put(&walk->open->by_id, command.id, ALREADY_COMPLETED);
  else if (submission != ALREADY_COMPLETED)
    free(submission);
}

static int compare_by_device(const void *left, const void *right) {
  const struct command_event *a = *(struct command_event *const *)left;
  const struct command_event *b = *(struct command_event *const *)right;
  return a->device != b->device ? COMPARE((uintptr_t)a->device, (uintptr_t)b->device)
                                : COMPARE(a, b);
}

static bool is_in_window(const struct window *window, const struct command_event *command) {
  const struct placement *time = &command->time;
  if (window->by_completion)
    return time->seen > window->from && time->seen <= window->to;
  if (command->outcome != OUTCOME_TIMED)
    return time->seen >= window->from && time->enqueued <= window->to;
  return time->start + time->duration >= window->from && time->start <= window->to;
}

static void deliver_completed(struct walk *walk) {
  bool one_device = true;
  walk->timed.count = 0;
  FOR_EACH (command, walk->completed) {
    one_device &= command->device == walk->completed.items[0].device;
    if (command->outcome == OUTCOME_TIMED)
      APPEND(walk->timed, command);
  }
  if (!one_device)
    SORT(walk->timed, compare_by_device);
  for (size_t at = 0; at < walk->timed.count; at++) {
    struct command_event *command = walk->timed.items[at];
    APPEND(walk->placements, &command->time);
    if (at + 1 == walk->timed.count || walk->timed.items[at + 1]->device != command->device) {
      place_commands(walk->placements.items, walk->placements.count);
      walk->placements.count = 0;
    }
  }
  FOR_EACH (command, walk->completed)
    if (is_in_window(&walk->window, command))
      twins_take(&walk->twins, command);
  walk->completed.count = 0;
}

static int compare_by_id(const void *left, const void *right) {
  return COMPARE((*(struct command_event *const *)left)->id,
                 (*(struct command_event *const *)right)->id);
}

static void deliver_unfinished(struct walk *walk) {
  ARRAY(struct command_event *) unfinished = {0};
  MAP_FOR_EACH (entry, &walk->open->by_id)
    if (entry->value != ALREADY_COMPLETED)
      APPEND(unfinished, entry->value);
  SORT(unfinished, compare_by_id);
  FOR_EACH (command, unfinished) {
    int64_t enqueued = (*command)->time.enqueued;
    if (enqueued > walk->open->unread_until && enqueued <= walk->window.to)
      twins_take(&walk->twins, *command);
    free(*command);
  }
  free(unfinished.items);
  map_free(&walk->open->by_id);
}

static void deliver_open_call(const struct walk *walk, const struct gtap_chunk *header) {
  uint32_t number = header->call_type - GTAP_FIRST_CALL;
  struct call_event event = {
      .origin = {walk->source, header->thread, timeline_time(&walk->scale, header->call_start), 0},
      .function = api_function(walk->source->api, number),
      .number = number};
  walk->visitor->open_call(walk->visitor->context, &event);
}

/* Commands are judged once they have been placed. */
static bool misses_window(const struct walk *walk) {
  uint32_t type = walk->record.type;
  if (type == GTAP_THREAD || type == GTAP_COMMAND || type == GTAP_COMPLETION ||
      type == GTAP_READING)
    return false;
  struct origin origin = origin_of(walk);
  return origin.start > walk->window.to ||
         origin.start + (int64_t)origin.duration < walk->window.from;
}

static bool is_narrow(const struct window *window) {
  return window->from != INT64_MIN || window->to != INT64_MAX;
}

static void take_record(struct walk *walk) {
  const struct visitor *visitor = walk->visitor;
  uint32_t type = walk->record.type;
  if (UNLIKELY(is_narrow(&walk->window)) && misses_window(walk))
    return;
  if (type >= GTAP_FIRST_CALL && visitor->call)
    take_call(walk);
  else if (type == GTAP_COMMAND && visitor->command)
    take_submission(walk);
  else if (type == GTAP_COMPLETION && visitor->command)
    take_completion(walk);
  else if (type == GTAP_READING && visitor->command)
    take_reading(walk);
  else if (type == GTAP_BUILD && visitor->build)
    take_build(walk);
  else if (type == GTAP_ALLOCATION && visitor->allocation)
    take_allocation(walk);
  else if (type == GTAP_RANGE && visitor->range)
    take_range(walk);
  else if (type == GTAP_THREAD)
    walk->thread = walk->record.fields[THREAD_ID];
}

static void take_digest(struct walk *walk, struct digest *digest) {
  const struct visitor *visitor = walk->visitor;
  struct call_run run;
  for (enum digest_item item; (item = digest_next(digest, &run, &walk->record)) != DIGEST_END;) {
    if (item == DIGEST_RUN)
      visitor->call_run(visitor->context, walk->source, &run);
    else
      take_record(walk);
  }
  for (uint32_t number = 0; number < digest->by_function.count; number++)
    if (digest->by_function.items[number].count)
      visitor->call_totals(visitor->context, walk->source, number,
                           &digest->by_function.items[number]);
}

static void take_step(struct walk *walk, const struct step *step) {
  walk->source = step->chunk->source;
  walk->open = step->open;
  walk->scale = timeline_scale(step->chunk);
  walk->thread = GTAP_UNKNOWN;
  walk->readings = NULL;
  struct loaded_chunk *loaded = read_ahead_next(walk->ahead);
  if (loaded->digested)
    take_digest(walk, &loaded->digest);
  else
    while (reader_next(loaded->reader, &walk->record))
      take_record(walk);
  if (walk->visitor->open_call && step->chunk->header.call_type >= GTAP_FIRST_CALL &&
      !step->chunk->overwritten)
    deliver_open_call(walk, &step->chunk->header);
  deliver_completed(walk);
  if (!--step->open->chunks_left)
    deliver_unfinished(walk);
}

static int compare_steps(const void *left, const void *right) {
  const struct step *a = left;
  const struct step *b = right;
  int order = COMPARE(a->chunk->source->machine->number, b->chunk->source->machine->number);
  if (!order)
    order = COMPARE(a->earliest, b->earliest);
  if (!order)
    order = COMPARE(a->open, b->open);
  return order ? order : COMPARE(a->chunk->header.sequence, b->chunk->header.sequence);
}

struct steps {
  struct step *items;
  size_t count;
  size_t capacity;
};

static void plan_source(struct steps *steps, const struct window *window, struct source *source,
                        struct open_commands *open) {
  open->unread_until = INT64_MIN;
  FOR_EACH (chunk, source->chunks) {
    if (chunk->header.kind != GTAP_CHUNK_EVENTS || source->is_launcher || source->left_out)
      continue;
    struct tick_scale scale = timeline_scale(chunk);
    int64_t earliest = timeline_time(&scale, chunk->header.earliest);
    int64_t latest = timeline_time(&scale, chunk->header.latest);
    if (source->header.overwritten_until)
      open->unread_until =
          MAX(open->unread_until, timeline_time(&scale, source->header.overwritten_until));
    if (latest < window->from && !chunk->header.call_type) {
      open->unread_until = MAX(open->unread_until, latest);
    } else if (earliest <= window->to) {
      APPEND(*steps, (struct step){chunk, earliest, open, INT64_MAX});
      open->chunks_left++;
    }
  }
}

void walk_profile(struct profile *profile, const struct visitor *visitor) {
  struct open_commands *open = must(calloc(profile->sources.count + 1, sizeof *open));
  struct steps steps = {0};
  for (size_t at = 0; at < profile->sources.count; at++)
    plan_source(&steps, &profile->window, profile->sources.items[at], &open[at]);
  SORT(steps, compare_steps);
  ARRAY(struct chunk *) chunks = {0};
  FOR_EACH (step, steps) {
    APPEND(chunks, step->chunk);
    if (step->open->last_planned)
      step->open->last_planned->next_of_source = step->earliest;
    step->open->last_planned = step;
  }

  bool digests = visitor->call_run && !is_narrow(&profile->window);
  struct walk walk = {.visitor = visitor,
                      .window = profile->window,
                      .ahead = read_ahead_start(chunks.items, chunks.count, digests),
                      .twins = {.visitor = visitor}};
  for (size_t at = 0; at < steps.count; at++) {
    const struct step *step = &steps.items[at];
    take_step(&walk, step);
    bool more = at + 1 < steps.count && step[1].chunk->source->machine == walk.source->machine;
    int64_t settled = twins_settle(&walk.twins, more ? step[1].earliest : INT64_MAX);
    if (visitor->settled)
      visitor->settled(visitor->context, settled);
    const struct process *process = walk.source->process;
    if (visitor->process_settled)
      visitor->process_settled(visitor->context, process,
                               process->sources.count == 1 ? step->next_of_source : settled);
    if (profile->progress)
      profile->progress(at + 1, steps.count);
  }
  read_ahead_end(walk.ahead);
  free(chunks.items);
  twins_free(&walk.twins);
  FOR_EACH (readings, walk.all_readings) {
    free((*readings)->items);
    free(*readings);
  }
  free(walk.all_readings.items);
  free(walk.completed.items);
  free(walk.timed.items);
  free(walk.placements.items);
  free(steps.items);
  free(open);
}
