#include "merge/stream/chunk_events.h"

#include "merge/read/credentials.h"
#include "merge/read/device_identity.h"
#include "merge/sampled_threads.h"
#include "merge/stream/commands.h"

enum {
  MANY_EVENTS_BYTES = 64 << 10,
  /* A process that ends badly is explained by its last calls, so these are not summed up. */
  BYTES_LEFT_WHOLE = 1024,
  /* A call with any of these is more to the passes than a stretch of time. */
  EVENTFUL_TRAITS = GTAP_CREATES | GTAP_RETAINS | GTAP_RELEASES | GTAP_WAITS,
  /* A launcher has no process, which every other kind of event needs. */
  LAUNCHER_KINDS = 1 << EVENT_SAMPLE | 1 << EVENT_DEVICE_STATE,
};

struct chunk_decoder {
  struct decoding decoding;
  const struct decode_request *request;
  uint32_t kinds; /* that are wanted of this chunk */
  struct reader *reader;
  struct command_decoder *commands;
  /* For each function: the calls that are not selected, and those that are. */
  ARRAY(struct call_totals) sums;
  struct interval run;
  bool has_run;
};

struct chunk_decoder *chunk_decoder_create(void) {
  struct chunk_decoder *decoder = NEW(struct chunk_decoder);
  decoder->reader = reader_create();
  decoder->commands = command_decoder_create();
  return decoder;
}

void chunk_decoder_free(struct chunk_decoder *decoder) {
  reader_destroy(decoder->reader);
  command_decoder_free(decoder->commands);
  free(decoder->sums.items);
  free(decoder);
}

static bool wants(const struct chunk_decoder *decoder, enum event_kind kind) {
  return decoder->kinds >> kind & 1;
}

/* The members are set one by one, which takes half the time of a compound literal. */
ALWAYS_INLINE struct event *add_event(struct decoding *decoding, enum event_kind kind,
                                      struct interval span) {
  struct event *event = event_list_add(decoding->list);
  event->start = span.start;
  event->end = span.end;
  event->source = decoding->source;
  event->thread = decoding->thread;
  event->detail_at = event->detail_size = 0;
  event->kind = (uint8_t)kind;
  event->outcome = OUTCOME_TIMED;
  event->selected = is_selected(decoding, span);
  event->misfit = false;
  memset(&event->execution, 0, sizeof event->execution);
  return event;
}

static void copy_values(struct decoding *decoding, struct event *event, size_t first,
                        size_t count) {
  const struct record *record = &decoding->record;
  uint32_t text_mask = (uint32_t)(record->text_mask >> first & ((UINT64_C(1) << count) - 1));
  while (count && record->fields[first + count - 1] == GTAP_UNKNOWN && !(text_mask >> (count - 1)))
    count--;
  size_t used = sizeof(struct values) + count * sizeof(uint64_t);
  size_t size = used;
  for (uint32_t rest = text_mask; rest; rest &= rest - 1)
    size += record->texts[first + (size_t)__builtin_ctz(rest)].length + 1;
  struct values *values = event_list_add_detail(decoding->list, size, &event->detail_at);
  event->detail_size = (uint32_t)size;
  values->count = (uint32_t)count;
  values->text_mask = text_mask;
  memcpy(values->items, &record->fields[first], count * sizeof(uint64_t));
  for (uint32_t rest = text_mask; rest; rest &= rest - 1) {
    size_t at = (size_t)__builtin_ctz(rest);
    struct slice text = record->texts[first + at];
    char *copy = memcpy((char *)values + used, text.bytes, text.length);
    copy[text.length] = '\0';
    values->items[at] = used;
    used += text.length + 1;
  }
}

/* Gives the event `count` of the record's fields, from `first` on, without credentials. */
static void add_values(struct decoding *decoding, struct event *event, size_t first, size_t count) {
  struct record *record = &decoding->record;
  if (!record->text_mask || decoding->source->header.flags & GTAP_HEADER_REDACTED) {
    copy_values(decoding, event, first, count);
    return;
  }
  char *redacted[CODEC_MAX_FIELDS];
  for (size_t at = 0; at < CODEC_MAX_FIELDS; at++)
    redacted[at] = credentials_replacement(record, at, NULL);
  for (size_t at = 0; at < CODEC_MAX_FIELDS; at++)
    if (redacted[at])
      record->texts[at] = (struct slice){redacted[at], strlen(redacted[at])};
  copy_values(decoding, event, first, count);
  for (size_t at = 0; at < CODEC_MAX_FIELDS; at++)
    free(redacted[at]);
}

static void end_run(struct chunk_decoder *decoder) {
  if (decoder->has_run)
    add_event(&decoder->decoding, EVENT_CALL_RUN, decoder->run);
  decoder->has_run = false;
}

ALWAYS_INLINE void sum_call(struct chunk_decoder *decoder, size_t number, struct interval span) {
  struct call_totals *sum =
      &decoder->sums.items[2 * number + is_selected(&decoder->decoding, span)];
  uint64_t ns = (uint64_t)(span.end - span.start);
  sum->min_ns = sum->count++ ? MIN(sum->min_ns, ns) : ns;
  sum->max_ns = MAX(sum->max_ns, ns);
  sum->total_ns += ns;
  struct interval *run = &decoder->run;
  if (UNLIKELY(!decoder->has_run || span.start > run->end + CLOSE_SUCCESSION_NS ||
               span.end < run->start)) {
    end_run(decoder);
    decoder->has_run = true;
    *run = span;
  }
  *run = interval_joined(*run, span);
}

static void begin_sums(struct chunk_decoder *decoder) {
  size_t count = decoder->request->calls == CALLS_SUMMED
                     ? 2 * decoder->decoding.source->api->functions.count
                     : 0;
  decoder->sums.items = array_reserve(decoder->sums.items, &decoder->sums.capacity, count + 1,
                                      sizeof *decoder->sums.items);
  decoder->sums.count = count;
  memset(decoder->sums.items, 0, count * sizeof *decoder->sums.items);
}

static void end_sums(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  struct interval instant = {decoder->run.start, decoder->run.start};
  end_run(decoder);
  for (size_t at = 0; at < decoder->sums.count; at++) {
    if (!decoder->sums.items[at].count)
      continue;
    struct event *event = add_event(decoding, EVENT_CALL_TOTALS, instant);
    event->selected = at % 2;
    event->calls = decoder->sums.items[at];
    event->calls.function = api_function(decoding->source->api, at / 2);
  }
}

ALWAYS_INLINE bool is_among_last_calls(const struct chunk_decoder *decoder) {
  const struct decoder *bytes = &decoder->reader->decoder;
  return UNLIKELY(bytes->end - bytes->at < BYTES_LEFT_WHOLE) &&
         decoder->decoding.source->process->state != STATE_CLOSED;
}

ALWAYS_INLINE void take_call(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  const uint64_t *fields = decoding->record.fields;
  size_t number = decoding->record.type - GTAP_FIRST_CALL;
  const struct function *function = api_function(decoding->source->api, number);
  struct interval span = span_of_record(decoding);
  bool returned_event = function->event_field && fields[function->event_field] != GTAP_UNKNOWN;
  if (2 * number < decoder->sums.count && !fields[CALL_STATUS] && !returned_event &&
      !function->address_field && !(function->traits & EVENTFUL_TRAITS) &&
      span.end - span.start < LONG_CALL_NS && !is_among_last_calls(decoder)) {
    sum_call(decoder, number, span);
    return;
  }
  struct event *event = add_event(decoding, EVENT_CALL, span);
  event->call.function = function;
  event->call.status = status_of(fields[CALL_STATUS]);
  event->call.status_unknown = fields[CALL_STATUS] == GTAP_UNKNOWN;
  event->call.returned_event = returned_event;
  event->call.address = function->address_field ? fields[function->address_field] : 0;
  if (decoder->request->calls == CALLS_WITH_ARGUMENTS)
    add_values(decoding, event, CALL_FIRST_PARAMETER, function->signature->width);
}

static void add_open_call(struct chunk_decoder *decoder, const struct gtap_chunk *header) {
  struct decoding *decoding = &decoder->decoding;
  int64_t start = timeline_time(&decoding->scale, header->call_start);
  struct interval span = {start, MAX(start, decoding->planned->process_end)};
  struct event *event = add_event(decoding, EVENT_OPEN_CALL, span);
  event->thread = header->thread;
  event->selected = is_selected(decoding, (struct interval){start, INT64_MAX});
  event->call.function = api_function(decoding->source->api, header->call_type - GTAP_FIRST_CALL);
}

static void take_thread(struct chunk_decoder *decoder) {
  if (decoder->decoding.thread != decoder->decoding.record.fields[THREAD_ID])
    end_run(decoder);
  decoder->decoding.thread = decoder->decoding.record.fields[THREAD_ID];
}

static const struct stack *stack_in(const struct decoding *decoding, size_t field) {
  return map_get(&decoding->source->stacks, decoding->record.fields[field]);
}

static void take_build(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  const uint64_t *fields = decoding->record.fields;
  struct event *event = add_event(decoding, EVENT_BUILD, span_of_record(decoding));
  event->call.function = api_function(decoding->source->api, fields[BUILD_FUNCTION]);
  event->call.status = status_of(fields[BUILD_STATUS]);
  event->call.program = fields[BUILD_PROGRAM];
  event->call.kernels_program = fields[BUILD_KERNELS_PROGRAM];
  event->call.stack = stack_in(decoding, BUILD_STACK);
  add_values(decoding, event, BUILD_OPTIONS, BUILD_LOG + 1 - BUILD_OPTIONS);
}

static void take_allocation(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  const uint64_t *fields = decoding->record.fields;
  if (fields[ALLOCATION_SPACE] >= GTAP_SPACE_COUNT)
    return;
  struct event *event = add_event(decoding, EVENT_ALLOCATION, span_of_record(decoding));
  event->end = event->start;
  event->allocation.freed = fields[ALLOCATION_FREED] == 1;
  event->allocation.space = (uint8_t)fields[ALLOCATION_SPACE];
  event->allocation.device =
      fields[ALLOCATION_DEVICE] <= UINT32_MAX ? (uint32_t)fields[ALLOCATION_DEVICE] : 0;
  event->allocation.uploaded =
      fields[ALLOCATION_UPLOADED] == GTAP_UNKNOWN ? 0 : fields[ALLOCATION_UPLOADED];
  event->allocation.is_unordered = fields[ALLOCATION_UNRECORDED] != GTAP_UNKNOWN;
  event->allocation.unrecorded = gtap_to_signed(fields[ALLOCATION_UNRECORDED]);
  event->allocation.handle = fields[ALLOCATION_HANDLE];
  event->allocation.bytes = fields[ALLOCATION_BYTES];
  event->allocation.in_use = fields[ALLOCATION_IN_USE];
  struct allocation_origin origin = {stack_in(decoding, ALLOCATION_STACK),
                                     fields[ALLOCATION_POOL_BYTES]};
  if (origin.stack || origin.pool_bytes != GTAP_UNKNOWN) {
    event->detail_size = sizeof origin;
    memcpy(event_list_add_detail(decoding->list, sizeof origin, &event->detail_at), &origin,
           sizeof origin);
  }
}

static enum gtap_range_kind range_kind_of(uint64_t field) {
  return field < GTAP_RANGE_FREE ? (enum gtap_range_kind)field : GTAP_RANGE_FREE;
}

static bool is_long_range(const struct decoding *decoding, int64_t start) {
  return decoding->record.type == GTAP_RANGE && start < decoding->planned->long_ranges_before;
}

/* `name` and `flags` are the places of those fields. The attributes follow the flags. */
static void add_range_values(struct decoding *decoding, struct event *event, size_t name,
                             size_t flags) {
  struct record *record = &decoding->record;
  event->range.flags = record->fields[flags] == GTAP_UNKNOWN ? 0 : (uint8_t)record->fields[flags];
  bool has_attributes = event->range.flags || record->text_mask >> flags;
  event->range.attributes_at = has_attributes ? (uint8_t)(flags - name) : 0;
  add_values(decoding, event, name, has_attributes ? flags - name + RANGE_FIELDS - RANGE_FLAGS : 1);
}

static void take_range(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  const uint64_t *fields = decoding->record.fields;
  struct interval span = span_of_record(decoding);
  if (is_long_range(decoding, span.start) != decoder->request->long_ranges_only)
    return;
  struct event *event = add_event(decoding, EVENT_RANGE, span);
  event->thread = fields[RANGE_THREAD];
  event->range.id = fields[RANGE_ID];
  event->range.kind = range_kind_of(fields[RANGE_KIND]);
  add_range_values(decoding, event, RANGE_NAME, RANGE_FLAGS);
  event->range.thread_ended = event->range.flags & GTAP_THREAD_ENDED;
}

/* It lasts as long as its process, unless the merger finds its end. NULL if that cannot be known.
 */
static struct event *add_beginning(struct decoding *decoding, enum event_kind kind,
                                   int64_t unread_until) {
  int64_t start = span_of_record(decoding).start;
  if (start <= unread_until)
    return NULL;
  struct event *event = add_event(
      decoding, kind, (struct interval){start, MAX(start, decoding->planned->process_end)});
  event->outcome = OUTCOME_UNFINISHED;
  return event;
}

/* A dropped record counts by its start, which for the end of a range is the range's. */
static bool end_may_be_dropped(const struct decoding *decoding) {
  const struct gtap_header *header = &decoding->source->header;
  uint64_t start = decoding->record.start;
  return header->dropped_records &&
         (!header->last_drop_ticks ||
          (start >= header->first_drop_ticks && start <= header->last_drop_ticks));
}

static void take_range_begin(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  if (end_may_be_dropped(decoding))
    return;
  struct event *event =
      add_beginning(decoding, EVENT_RANGE, decoding->planned->ranges_unread_until);
  if (!event)
    return;
  event->range.id = decoding->record.fields[RANGE_BEGIN_ID];
  event->range.kind = range_kind_of(decoding->record.fields[RANGE_BEGIN_KIND]);
  add_range_values(decoding, event, RANGE_BEGIN_NAME, RANGE_BEGIN_FLAGS);
}

static void take_pause(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  const uint64_t *fields = decoding->record.fields;
  struct event *event =
      fields[PAUSE_OVER] == 1
          ? add_event(decoding, EVENT_NOT_RECORDED, span_of_record(decoding))
          : add_beginning(decoding, EVENT_NOT_RECORDED, decoding->planned->unread_until);
  if (!event)
    return;
  event->thread = GTAP_UNKNOWN;
  event->range.id = fields[PAUSE_ID];
  event->range.reason = fields[PAUSE_REASON] <= GTAP_PAUSED_BY_FAILURE
                            ? (enum omission)fields[PAUSE_REASON]
                            : OMITTED_BY_PAUSE;
}

static void take_leftover(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  const uint64_t *fields = decoding->record.fields;
  if (fields[LEFTOVER_STATE] > GTAP_LEFTOVER_OWN_WORK)
    return;
  struct event *event = add_event(decoding, EVENT_LEFTOVER, span_of_record(decoding));
  event->leftover.queue = fields[LEFTOVER_QUEUE];
  event->leftover.state = (enum gtap_leftover_state)fields[LEFTOVER_STATE];
}

static void take_plain_record(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  const struct function *function =
      &decoding->source->profile->plain_records[decoding->record.type];
  if (!function->name) /* from a newer minor version */
    return;
  struct event *event = add_event(decoding, EVENT_PLAIN, span_of_record(decoding));
  event->call.function = function;
  event->call.stack = decoding->record.type == GTAP_WAIT ? stack_in(decoding, WAIT_STACK) : NULL;
  add_values(decoding, event, 0, function->signature->width);
}

/* `stack` is the place of that field. */
static void add_wait(struct chunk_decoder *decoder, size_t stack, uint64_t thread) {
  struct decoding *decoding = &decoder->decoding;
  if (!wants(decoder, EVENT_WAIT))
    return;
  struct event *event = add_event(decoding, EVENT_WAIT, span_of_record(decoding));
  event->call.stack = stack_in(decoding, stack);
  event->thread = thread;
  if (decoding->record.type == GTAP_WAIT)
    copy_values(decoding, event, 0, WAIT_STACK);
}

static void add_with_values(struct chunk_decoder *decoder, enum event_kind kind, size_t count) {
  struct decoding *decoding = &decoder->decoding;
  if (wants(decoder, kind))
    copy_values(decoding, add_event(decoding, kind, span_of_record(decoding)), 0, count);
}

static void take_sample(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  const uint64_t *fields = decoding->record.fields;
  const struct sampled_thread *thread =
      map_get(&decoding->source->sampled_threads, fields[SAMPLE_THREAD]);
  if (!thread || fields[SAMPLE_STATE] >= GTAP_STATE_COUNT)
    return;
  /* Without its process's waits, a sample would pass for work of the host. */
  const struct process *process = thread->key.process->process;
  if (process && process->latest->header.flags & GTAP_HEADER_REDUCED)
    return;
  /* A process with no file of its own goes with the one that started it. */
  const struct process *recorder = thread->key.process->recorder;
  decoding->source_is_shown =
      recorder ? query_shows(decoding->query, recorder) : !decoding->query->hidden_processes.count;
  struct event *event = add_event(decoding, EVENT_SAMPLE, span_of_record(decoding));
  event->thread = thread->key.thread;
  event->sample.thread = thread;
  event->sample.stack = stack_in(decoding, SAMPLE_STACK);
  event->sample.state = (enum gtap_thread_state)fields[SAMPLE_STATE];
  event->sample.unseen = fields[SAMPLE_UNSEEN] < GTAP_UNSEEN_COUNT
                             ? (enum gtap_unseen)fields[SAMPLE_UNSEEN]
                             : GTAP_UNSEEN_RACED;
}

static void take_device_state(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  const struct device *device =
      device_with_key(decoding->source, decoding->record.fields[DEVICE_STATE_KEY]);
  if (!device)
    return;
  decoding->source_is_shown = true; /* the walk knows whose device it is */
  struct event *event = add_event(decoding, EVENT_DEVICE_STATE, span_of_record(decoding));
  event->thread = GTAP_UNKNOWN;
  event->device_state.device = device;
  add_values(decoding, event, 0, DEVICE_STATE_FIELDS);
}

static void take_submission(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  commands_take_submission(decoder->commands, decoding);
  if (UNLIKELY(decoding->record.fields[COMMAND_BLOCKING] == 1))
    add_wait(decoder, COMMAND_STACK, decoding->record.fields[COMMAND_THREAD]);
}

static void take_reading(struct chunk_decoder *decoder) {
  commands_take_reading(decoder->commands, &decoder->decoding);
}

static void take_completion(struct chunk_decoder *decoder) {
  commands_take_completion(decoder->commands, &decoder->decoding);
}

/* The records whose use is RECORD_EVENT, and the kind of event that each goes into. */
static const struct {
  void (*take)(struct chunk_decoder *decoder);
  enum event_kind kind;
} takers[GTAP_FIRST_CALL] = {
    [GTAP_RANGE_BEGIN] = {take_range_begin, EVENT_RANGE},
    [GTAP_SAMPLE] = {take_sample, EVENT_SAMPLE},
    [GTAP_PAUSE] = {take_pause, EVENT_NOT_RECORDED},
    [GTAP_LEFTOVER] = {take_leftover, EVENT_LEFTOVER},
    [GTAP_COMMAND] = {take_submission, EVENT_COMMAND},
    [GTAP_COMPLETION] = {take_completion, EVENT_COMMAND},
    [GTAP_BUILD] = {take_build, EVENT_BUILD},
    [GTAP_ALLOCATION] = {take_allocation, EVENT_ALLOCATION},
    [GTAP_RANGE] = {take_range, EVENT_RANGE},
    [GTAP_READING] = {take_reading, EVENT_COMMAND},
    [GTAP_DEVICE_STATE] = {take_device_state, EVENT_DEVICE_STATE},
};

ALWAYS_INLINE void take_record(struct chunk_decoder *decoder) {
  uint32_t type = decoder->decoding.record.type;
  if (type >= GTAP_FIRST_CALL) {
    if (wants(decoder, EVENT_CALL))
      take_call(decoder);
  } else if (takers[type].take) {
    if (wants(decoder, takers[type].kind))
      takers[type].take(decoder);
  } else if (type == GTAP_THREAD) {
    take_thread(decoder);
  } else {
    if (type == GTAP_WAIT)
      add_wait(decoder, WAIT_STACK, decoder->decoding.thread);
    else if (type == GTAP_DEPENDENCY)
      add_with_values(decoder, EVENT_DEPENDENCY, DEPENDENCY_FIELDS);
    else if (type == GTAP_OTHER_SIGNAL)
      add_with_values(decoder, EVENT_OTHER_SIGNAL, OTHER_SIGNAL_FIELDS);
    if (wants(decoder, EVENT_PLAIN))
      take_plain_record(decoder);
  }
}

static int64_t take_long_ranges(struct chunk_decoder *decoder) {
  struct decoding *decoding = &decoder->decoding;
  const struct gtap_chunk *header = &decoding->planned->chunk->header;
  int64_t rest_begins =
      header->call_type ? timeline_time(&decoding->scale, header->call_start) : INT64_MAX;
  while (reader_decode(decoder->reader, &decoding->record)) {
    int64_t start = timeline_time(&decoding->scale, decoding->record.start);
    if (!is_long_range(decoding, start))
      rest_begins = decoding->record.type == GTAP_THREAD ? rest_begins : MIN(rest_begins, start);
    else if (wants(decoder, EVENT_RANGE))
      take_range(decoder);
  }
  return rest_begins;
}

static void take_all(struct chunk_decoder *decoder, struct unpaired_commands *unpaired) {
  const struct chunk *chunk = decoder->decoding.planned->chunk;
  begin_sums(decoder);
  while (reader_decode(decoder->reader, &decoder->decoding.record))
    take_record(decoder);
  end_sums(decoder);
  if (chunk->header.call_type >= GTAP_FIRST_CALL && !chunk->overwritten &&
      wants(decoder, EVENT_OPEN_CALL))
    add_open_call(decoder, &chunk->header);
  commands_finish(decoder->commands, &decoder->decoding, unpaired);
}

struct decoded_chunk chunk_decode(struct chunk_decoder *decoder,
                                  const struct decode_request *request,
                                  const struct planned_chunk *planned) {
  struct chunk *chunk = planned->chunk;
  bool is_large = chunk_promised_length(chunk) >= MANY_EVENTS_BYTES;
  struct decoded_chunk decoded = {.list =
                                      event_list_create(is_large && !request->long_ranges_only)};
  decoder->request = request;
  decoder->kinds = request->kinds & (planned->ranges_only ? 1U << EVENT_RANGE : ~0U);
  decoder->kinds &= chunk->source->process ? ~(uint32_t)LAUNCHER_KINDS : LAUNCHER_KINDS;
  decoder->decoding = (struct decoding){
      .query = request->query,
      .planned = planned,
      .source = chunk->source,
      .source_is_shown = query_shows(request->query, chunk->source->process),
      .scale = timeline_scale(chunk),
      .thread = GTAP_UNKNOWN,
      .list = decoded.list,
  };
  reader_fetch(decoder->reader, chunk);
  if (request->long_ranges_only)
    decoded.rest_begins = take_long_ranges(decoder);
  else
    take_all(decoder, &decoded.unpaired);
  decoded.too_many_records = decoder->reader->records > MOST_RECORDS_IN_CHUNK;
  event_list_sort(decoded.list);
  return decoded;
}
