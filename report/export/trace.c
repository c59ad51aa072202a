#include "report/export/trace.h"

#include "merge/timeline.h"
#include "report/arguments.h"
#include "report/export/rows.h"
#include "report/export/tracks.h"

struct trace {
  struct tracks tracks;
  struct rows rows;
  bool started;
  bool with_values;
  int64_t origin; /* negative if an event lies before the timeline's start: readers drop those */
  int64_t last_record;
  int64_t launch_time;
  ARRAY(struct line *) launching; /* the threads with launches at that time */
  ARRAY(struct member) details;
  ARRAY(struct value) readings;
};

/* Launches whose call was not recorded, as an HSA doorbell's is not, get a point of their own. */
static void draw_lone_launches(struct trace *trace) {
  FOR_EACH (entry, trace->launching) {
    struct line *thread = *entry;
    if (thread->launches.count)
      tracks_draw(&trace->tracks, thread,
                  &(struct trace_slice){.start = trace->launch_time,
                                        .category = "launch",
                                        .name = thread->launcher->name,
                                        .flows_out = thread->launches});
    thread->launches.count = 0;
  }
  trace->launching.count = 0;
}

/* Returns the time as the trace has it. */
static int64_t advance(struct trace *trace, int64_t time) {
  if (!trace->started)
    trace->origin = MIN(time, 0);
  trace->started = true;
  trace->details.count = 0;
  if (time - trace->origin > trace->launch_time)
    draw_lone_launches(trace);
  return time - trace->origin;
}

static struct trace_slice slice_at(struct trace *trace, const struct origin *origin,
                                   const char *category, const char *name) {
  int64_t start = advance(trace, origin->start);
  return (struct trace_slice){.start = start,
                              .duration = MIN((int64_t)origin->duration, INT64_MAX - start),
                              .category = category,
                              .name = name};
}

static void add_detail(struct trace *trace, const char *name, const struct value *value) {
  struct member member = {.values = value, .count = 1};
  memcpy(member.name, name, strnlen(name, LONGEST_MEMBER_NAME));
  APPEND(trace->details, member);
}

static void add_row_details(struct trace *trace) {
  for (size_t column = 0; column < COLUMN_COUNT; column++) {
    const struct value *cell = &trace->rows.cells[column];
    if (column_specs[column].is_detail && cell->type && (column != COLUMN_MISFIT || cell->number))
      add_detail(trace, column_specs[column].name, cell);
  }
}

static void draw(struct trace *trace, struct line *line, struct trace_slice *slice) {
  slice->details = trace->details.items;
  slice->detail_count = trace->details.count;
  tracks_draw(&trace->tracks, line, slice);
}

static struct line *thread_of(struct trace *trace, const struct origin *origin) {
  return tracks_line(&trace->tracks, LINE_THREAD, origin->source, origin->thread);
}

static bool has_flow(const struct trace *trace, int64_t enqueued) {
  return enqueued >= trace->rows.profile->window.from;
}

static void take_launch(void *context, int64_t time, const struct launch *launch) {
  struct trace *trace = context;
  time = has_flow(trace, time) ? advance(trace, time) : -1;
  if (time < 0)
    return;
  struct line *thread = tracks_line(&trace->tracks, LINE_THREAD, launch->source, launch->thread);
  if (!thread->launches.count)
    APPEND(trace->launching, thread);
  APPEND(thread->launches, launch->command);
  thread->launcher = launch->function;
  trace->launch_time = time;
}

static void draw_call(struct trace *trace, const struct call_event *call,
                      struct trace_slice *slice) {
  struct line *thread = thread_of(trace, &call->origin);
  slice->flows_out = thread->launches;
  draw(trace, thread, slice);
  thread->launches.count = 0;
}

static void take_call(void *context, const struct call_event *call) {
  struct trace *trace = context;
  struct trace_slice slice = slice_at(trace, &call->origin, "call", call->function->name);
  struct arguments arguments;
  arguments_decode(&arguments, call);
  for (const struct member *member = arguments.members;
       member < arguments.members + arguments.count; member++)
    if (member->values->type && (trace->with_values || !is_program_data(call, member)))
      APPEND(trace->details, *member);
  row_of_call(&trace->rows, call);
  add_detail(trace, "returned", &trace->rows.cells[COLUMN_STATUS]);
  draw_call(trace, call, &slice);
  arguments_free(&arguments);
}

static void take_open_call(void *context, const struct call_event *call) {
  struct trace *trace = context;
  OWNED char *name = format_text("unfinished: %s", call->function->name);
  struct origin origin = call->origin;
  origin.duration = (uint64_t)(MAX(trace->last_record, origin.start) - origin.start);
  struct trace_slice slice = slice_at(trace, &origin, "unfinished_call", name);
  draw_call(trace, call, &slice);
}

static void take_build(void *context, const struct build_event *build) {
  struct trace *trace = context;
  struct trace_slice slice = slice_at(trace, &build->origin, "build", "build");
  row_of_build(&trace->rows, build);
  add_row_details(trace);
  draw(trace, thread_of(trace, &build->origin), &slice);
}

static void take_range(void *context, const struct range_event *range) {
  struct trace *trace = context;
  row_of_range(&trace->rows, range);
  struct trace_slice slice = slice_at(trace, &range->origin, range->is_mark ? "mark" : "range",
                                      or_unknown(trace->rows.cells[COLUMN_NAME].text));
  slice.is_instant = range->is_mark;
  draw(trace,
       range->nests || range->is_mark
           ? thread_of(trace, &range->origin)
           : tracks_line(&trace->tracks, LINE_FREE_RANGES, range->origin.source, 0),
       &slice);
}

static void take_allocation(void *context, const struct allocation_event *allocation) {
  struct trace *trace = context;
  const struct trace_writer *writer = trace->tracks.writer;
  if (allocation->in_use > INT64_MAX)
    return;
  int64_t time = advance(trace, allocation->origin.start);
  const struct line *line =
      tracks_line(&trace->tracks, LINE_MEMORY, allocation->origin.source, allocation->space);
  writer->sample(writer->context, &line->lanes.items->track, line->name, time, allocation->in_use);
}

/* Only the time as the next to start is drawn: whole waits would need a lane for each command. */
static void draw_wait(struct trace *trace, const struct command_event *command,
                      const struct trace_slice *execution) {
  struct line *line = tracks_line(&trace->tracks, LINE_WAITING, command->source, command->queue);
  int64_t enqueued = MAX(command->time.enqueued, trace->rows.profile->window.from);
  int64_t since = MAX(enqueued - trace->origin, line->last_start);
  line->last_start = execution->start;
  if (since >= execution->start)
    return;
  OWNED char *name = format_text("queued: %s", execution->name);
  tracks_draw(&trace->tracks, line,
              &(struct trace_slice){.start = since,
                                    .duration = execution->start - since,
                                    .category = "queued",
                                    .name = name});
}

static void add_readings(struct trace *trace, const struct readings *readings) {
  trace->readings.count = 0;
  FOR_EACH (reading, *readings)
    APPEND(trace->readings, (struct value){VALUE_REAL, .real = reading->value});
  for (size_t at = 0; at < readings->count; at++)
    add_detail(trace, readings->items[at].counter->name, &trace->readings.items[at]);
}

static void take_command(void *context, const struct command_event *command) {
  static const char *const categories[] = {[IN_KERNELS] = "kernel",
                                           [IN_TRANSFERS] = "transfer",
                                           [IN_OTHER_COMMANDS] = "other_command",
                                           [IN_UNTIMED_COMMANDS] = "untimed_command"};
  struct trace *trace = context;
  bool timed = command->outcome == OUTCOME_TIMED;
  row_of_command(&trace->rows, command);
  const char *name = trace->rows.cells[COLUMN_NAME].text;
  OWNED char *flagged = timed ? NULL : format_text("%s: %s", outcome_names[command->outcome], name);
  struct origin origin = {.start = command_time(command),
                          .duration = timed ? (uint64_t)command->time.duration : 0};
  struct trace_slice slice =
      slice_at(trace, &origin, categories[trace->rows.table], timed ? name : flagged);
  slice.is_instant = !timed;
  slice.flow_in = timed && has_flow(trace, command->time.enqueued) ? command->id : 0;
  draw_lone_launches(trace);
  add_row_details(trace);
  if (command->readings)
    add_readings(trace, command->readings);
  draw(trace, tracks_line(&trace->tracks, LINE_QUEUE, command->source, command->queue), &slice);
  if (timed)
    draw_wait(trace, command, &slice);
}

static int64_t last_record(const struct profile *profile) {
  int64_t latest = 0;
  FOR_EACH (source, profile->sources) {
    FOR_EACH (chunk, (*source)->chunks) {
      struct tick_scale scale = timeline_scale(chunk);
      latest = MAX(latest, timeline_time(&scale, chunk->header.latest));
    }
  }
  return MIN(latest, profile->window.to);
}

void write_trace(const struct export_target *target, struct profile *profile,
                 const struct trace_writer *writer) {
  struct trace trace = {.with_values = target->with_values,
                        .rows = {.profile = profile},
                        .last_record = last_record(profile)};
  tracks_start(&trace.tracks, profile, writer);
  walk_in_order(
      target, profile,
      &(struct ordered_visitor){{&trace, take_call, take_open_call, take_command, take_build,
                                 take_allocation, take_range, .settled = NULL},
                                take_launch});
  draw_lone_launches(&trace);
  tracks_finish(&trace.tracks);
  rows_free(&trace.rows);
  free(trace.launching.items);
  free(trace.details.items);
  free(trace.readings.items);
}
