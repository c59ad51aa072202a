#include "report/export/in_order.h"

#include "report/export/sorter.h"

enum { PROGRESS_STEP = 1 << 12, KIND_BITS = 3, STAGE_SHIFT = 62 };

/* Among the host's events of equal span, the earlier kind encloses the later. */
enum kind { RANGE, OPEN_CALL, CALL, BUILD, ALLOCATION, COMMAND, LAUNCH };
enum stage { STAGE_LAUNCH, STAGE_HOST, STAGE_DEVICE };

/* Its fields follow, up to the last known one, and then its texts. */
struct stored_call {
  struct origin origin;
  uint32_t number;
  uint32_t text_mask;
  size_t field_count;
};

struct ordering {
  struct profile *profile;
  const struct ordered_visitor *visitor;
  struct sorter *sorter;
  size_t count;
  uint64_t commands;
};

static size_t stored_size(struct slice text) {
  return sizeof text + text.length;
}

/* Of the pointer, only whether it is NULL counts later. */
static char *store_text(char *at, struct slice text) {
  at = mempcpy(at, &text, sizeof text);
  return text.bytes ? mempcpy(at, text.bytes, text.length) : at;
}

static struct slice load_text(const char **at) {
  struct slice text;
  memcpy(&text, *at, sizeof text);
  text.bytes = text.bytes ? *at + sizeof text : NULL;
  *at += stored_size(text);
  return text;
}

/* Returns room for `extra` bytes after the event. */
static char *store(struct ordering *ordering, enum kind kind, int64_t time, uint64_t duration,
                   const void *event, size_t size, size_t extra) {
  const uint64_t longest = (UINT64_C(1) << (STAGE_SHIFT - KIND_BITS)) - 1;
  uint64_t stage = kind == LAUNCH ? STAGE_LAUNCH : kind == COMMAND ? STAGE_DEVICE : STAGE_HOST;
  uint64_t rank = stage << STAGE_SHIFT | (longest - MIN(duration, longest)) << KIND_BITS | kind;
  ordering->count++;
  return mempcpy(sorter_add(ordering->sorter, (struct sort_key){time, rank}, size + extra), event,
                 size);
}

static void store_call(void *ordering, const struct call_event *call) {
  const struct record *record = call->record;
  struct stored_call stored = {call->origin, call->number, record->text_mask, CODEC_MAX_FIELDS};
  while (stored.field_count && record->fields[stored.field_count - 1] == GTAP_UNKNOWN)
    stored.field_count--;
  size_t numbers = stored.field_count * sizeof *record->fields;
  size_t texts = 0;
  for (uint32_t mask = record->text_mask; mask; mask &= mask - 1)
    texts += stored_size(record->texts[__builtin_ctz(mask)]);
  char *at = store(ordering, CALL, call->origin.start, call->origin.duration, &stored,
                   sizeof stored, numbers + texts);
  at = mempcpy(at, record->fields, numbers);
  for (uint32_t mask = record->text_mask; mask; mask &= mask - 1)
    at = store_text(at, record->texts[__builtin_ctz(mask)]);
}

static void deliver_call(const struct visitor *visitor, const struct stored_call *stored) {
  const uint64_t *numbers = (const void *)(stored + 1);
  const char *texts = (const char *)(numbers + stored->field_count);
  uint64_t fields[CODEC_MAX_FIELDS];
  for (size_t at = 0; at < CODEC_MAX_FIELDS; at++)
    fields[at] = at < stored->field_count ? numbers[at] : GTAP_UNKNOWN;
  struct record record;
  record.fields = fields;
  record.text_mask = stored->text_mask;
  for (uint32_t mask = stored->text_mask; mask; mask &= mask - 1)
    record.texts[__builtin_ctz(mask)] = load_text(&texts);
  int64_t status = fields[CALL_STATUS] == GTAP_UNKNOWN ? 0 : gtap_to_signed(fields[CALL_STATUS]);
  visitor->call(visitor->context,
                &(struct call_event){stored->origin,
                                     api_function(stored->origin.source->api, stored->number),
                                     stored->number, status, &record});
}

static void store_open_call(void *context, const struct call_event *call) {
  struct ordering *ordering = context;
  if (call->origin.start <= ordering->profile->window.to)
    store(ordering, OPEN_CALL, call->origin.start, UINT64_MAX, call, sizeof *call, 0);
}

static void store_command(void *context, const struct command_event *original) {
  struct ordering *ordering = context;
  struct command_event command = *original;
  command.id = ++ordering->commands;
  size_t count = command.readings ? command.readings->count : 0;
  size_t size = count * sizeof(struct counter_reading);
  char *at = store(ordering, COMMAND, command_time(&command), 0, &command, sizeof command,
                   sizeof count + size);
  at = mempcpy(at, &count, sizeof count);
  if (count)
    memcpy(at, command.readings->items, size);
  struct launch launch = {command.source, command.thread, command.function, command.id};
  if (ordering->visitor->launch && command.outcome == OUTCOME_TIMED)
    store(ordering, LAUNCH, command.time.enqueued, 0, &launch, sizeof launch, 0);
}

static void deliver_command(const struct visitor *visitor, const struct command_event *stored) {
  const size_t *count = (const void *)(stored + 1);
  struct readings readings = {(struct counter_reading *)(count + 1), *count, *count};
  struct command_event command = *stored;
  command.readings = *count ? &readings : NULL;
  visitor->command(visitor->context, &command);
}

static void store_build(void *ordering, const struct build_event *build) {
  char *at = store(ordering, BUILD, build->origin.start, build->origin.duration, build,
                   sizeof *build, stored_size(build->options) + stored_size(build->log));
  store_text(store_text(at, build->options), build->log);
}

static void deliver_build(const struct visitor *visitor, const struct build_event *stored) {
  const char *texts = (const char *)(stored + 1);
  struct build_event build = *stored;
  build.options = load_text(&texts);
  build.log = load_text(&texts);
  visitor->build(visitor->context, &build);
}

static void store_range(void *ordering, const struct range_event *range) {
  store_text(store(ordering, RANGE, range->origin.start, range->origin.duration, range,
                   sizeof *range, stored_size(range->name)),
             range->name);
}

static void deliver_range(const struct visitor *visitor, const struct range_event *stored) {
  struct range_event range = *stored;
  range.name = load_text(&(const char *){(const char *)(stored + 1)});
  visitor->range(visitor->context, &range);
}

static void store_allocation(void *ordering, const struct allocation_event *allocation) {
  store(ordering, ALLOCATION, allocation->origin.start, 0, allocation, sizeof *allocation, 0);
}

static void deliver(const struct ordered_visitor *visitor, struct sort_key key, const void *event) {
  const struct visitor *events = &visitor->events;
  switch ((enum kind)(key.rank % (1U << KIND_BITS))) {
  case CALL:
    deliver_call(events, event);
    break;
  case OPEN_CALL:
    events->open_call(events->context, event);
    break;
  case COMMAND:
    deliver_command(events, event);
    break;
  case BUILD:
    deliver_build(events, event);
    break;
  case RANGE:
    deliver_range(events, event);
    break;
  case ALLOCATION:
    events->allocation(events->context, event);
    break;
  case LAUNCH:
    visitor->launch(events->context, key.time, event);
    break;
  }
}

void walk_in_order(const struct export_target *target, struct profile *profile,
                   const struct ordered_visitor *visitor) {
  const struct visitor *events = &visitor->events;
  struct ordering ordering = {profile, visitor, sorter_create(target->scratch), 0, 0};
  walk_profile(profile, &(struct visitor){
                            .context = &ordering,
                            .call = events->call ? store_call : NULL,
                            .open_call = events->open_call ? store_open_call : NULL,
                            .command = events->command ? store_command : NULL,
                            .build = events->build ? store_build : NULL,
                            .allocation = events->allocation ? store_allocation : NULL,
                            .range = events->range ? store_range : NULL,
                        });
  struct sort_key key;
  const void *event = NULL;
  for (size_t done = 0; !profile->error && !ferror_unlocked(target->out) &&
                        (event = sorter_next(ordering.sorter, &key));
       done++) {
    if (profile->progress && done % PROGRESS_STEP == 0)
      profile->progress(done, ordering.count);
    deliver(visitor, key, event);
  }
  if (profile->progress)
    profile->progress(ordering.count, ordering.count);
  if (sorter_error(ordering.sorter) && !profile->error)
    profile->error =
        format_text("cannot sort the events in %s: %s. Set TMPDIR to another directory",
                    target->scratch, strerror(sorter_error(ordering.sorter)));
  sorter_destroy(ordering.sorter);
}
