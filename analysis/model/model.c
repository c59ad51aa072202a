#include "analysis/model/model.h"

#include "analysis/model/calls.h"
#include "analysis/model/complete.h"
#include "analysis/model/launches.h"
#include "analysis/model/places.h"
#include "format/range_names.h"

/* Segments of the tape: for one process, and for all that are in memory together. */
enum { MOST_SEGMENTS = 256, FEWEST_SEGMENTS = 16, SEGMENTS_OF_ALL = 1024 };

NEVER_INLINE struct graph_builder *new_builder(struct model *model, const struct process *process) {
  if (!process->has_devices || model->is_dropped[process->number])
    return NULL;
  struct graph_builder *builder = NEW(struct graph_builder);
  builder->graph.process = process;
  builder->graph.life = NO_INTERVAL;
  FOR_EACH (source, process->sources)
    builder->graph.life.start = MIN(builder->graph.life.start, (*source)->base_ns);
  builder->blocked_until = INT64_MIN;
  builder->tape.most_segments = model->most_segments;
  builder->lines = model->lines;
  builder->places = &model->places;
  builder->timing = &model->timing->processes[process->number];
  for (size_t at = 0; at < MOST_WHAT_IFS; at++)
    builder->range_until[at] = INT64_MIN;
  return model->builders[process->number] = builder;
}

ALWAYS_INLINE struct graph_builder *builder_of(struct model *model, const struct process *process) {
  struct graph_builder *builder = model->builders[process->number];
  return builder ? builder : new_builder(model, process);
}

#define PASS_ON(name)                                                                              \
  static void name(void *model, const struct event *event) {                                       \
    struct graph_builder *builder = builder_of(model, event->source->process);                     \
    if (builder)                                                                                   \
      graph_##name(builder, event);                                                                \
  }
PASS_ON(take_launch)
PASS_ON(take_call)
PASS_ON(take_call_totals)
PASS_ON(take_wait)
PASS_ON(take_dependency)
PASS_ON(take_other_signal)
PASS_ON(take_build)
PASS_ON(take_allocation)

static void take_range(void *state, const struct event *range) {
  struct model *model = state;
  const struct query *query = model->lines->query;
  struct graph_builder *builder = builder_of(model, range->source->process);
  const char *name = event_text(range, 0);
  for (size_t at = 0; builder && name && at < query->what_if_count; at++) {
    const char *wanted = query->what_ifs[at].name;
    if (!is_range_named(name, wanted, strlen(wanted)))
      continue;
    struct model_thread *thread = builder_thread(builder, range->thread);
    if (!thread->ranges)
      thread->ranges = must(calloc(MOST_WHAT_IFS, sizeof *thread->ranges));
    cover_stretch(&thread->ranges[at], (struct interval){range->start, range->end});
    builder->range_until[at] = MAX(builder->range_until[at], range->end);
  }
}

/* Of a thread or a process that the thread with the latest GPU call may be waiting for. */
static void take_helper_sample(struct graph_builder *builder, const struct event *sample,
                               struct host_place place) {
  if (sample->start >= builder->blocked_until || awaits_others(&place))
    return;
  struct helper_time *time = index_entry(
      &builder->graph.helpers, (const void *)&builder->blocked_at, sizeof(void *), sizeof *time);
  int64_t ns = MIN(sample->end, builder->blocked_until + LONGEST_BETWEEN_LOOKS_NS) - sample->start;
  add_doing(&time->doings, (struct doing){place.line, place.state}, (uint64_t)ns);
}

static void take_own_sample(struct graph_builder *builder, const struct event *sample,
                            struct host_place place) {
  struct model_thread *thread = builder_thread(builder, sample->thread);
  /* A launcher that another launcher runs sees the same threads. */
  if (sample->start < thread->sampled_until)
    return;
  thread->sampled_until = sample->end;
  thread->began = MIN(thread->began, sample->start);
  struct thread_mark call = latest_call(builder, thread);
  if (sample->start < call.until) {
    if (!call.operation->key.stack && place.line)
      call.operation->place = place;
    return;
  }
  add_sampled_time(&thread->sampled, place, event_ns(sample));
  if (thread != builder->recent_threads.latest_first[0]) {
    if (place.line)
      take_helper_sample(builder, sample, place);
  } else if (awaits_others(&place)) {
    builder->blocked_at = place.line;
    builder->blocked_until = sample->end;
  }
}

static void take_sample(void *state, const struct event *sample) {
  struct model *model = state;
  const struct process *own = sample->sample.thread->key.process->process;
  const struct process *process = sample->sample.thread->key.process->recorder;
  while (process && !process->has_devices)
    process = process->parent;
  struct graph_builder *builder = process ? builder_of(model, process) : NULL;
  if (!builder)
    return;
  struct host_place place = place_of_sample(model->lines->profile, &model->places, sample);
  if (process == own)
    take_own_sample(builder, sample, place);
  else
    take_helper_sample(builder, sample, place);
}

static void drop(struct model *model, struct graph_builder *builder) {
  size_t number = builder->graph.process->number;
  builder_free(builder);
  wait_graph_free(&builder->graph);
  free(builder);
  model->builders[number] = NULL;
  model->is_dropped[number] = true;
}

static uint64_t importance(const struct graph_builder *builder) {
  return (uint64_t)MAX(builder->tape.latest_end - builder->graph.life.start, 0) +
         builder->compute_ns;
}

static void end_process(void *state, const struct process *process) {
  struct model *model = state;
  struct graph_builder *builder = model->builders[process->number];
  for (size_t at = 0; builder && at < model->count; at++)
    if (model->kept[at] == builder)
      return;
  if (!builder)
    return;
  builder_close(builder);
  if (!builder->commands.count) {
    drop(model, builder);
    return;
  }
  size_t at = model->count++;
  for (; at && importance(model->kept[at - 1]) < importance(builder); at--)
    model->kept[at] = model->kept[at - 1];
  model->kept[at] = builder;
  if (model->count > MOST_GRAPHS)
    drop(model, model->kept[--model->count]);
}

static size_t segments_for_each(const struct profile *profile) {
  size_t count = 0;
  FOR_EACH (process, profile->processes.entries)
    count += ((const struct process *)*process)->has_devices;
  size_t on_one_host = count / MAX(profile->machines.entries.count, 1);
  size_t share = SEGMENTS_OF_ALL / MAX(MIN(count, on_one_host + MOST_GRAPHS), 1);
  return MAX(MIN(share, MOST_SEGMENTS), FEWEST_SEGMENTS);
}

void model_begin(struct model *model, struct walk *walk, const struct timing *timing,
                 struct lines *lines) {
  size_t processes = walk->profile->processes.entries.count + 1;
  *model = (struct model){.lines = lines,
                          .timing = timing,
                          .most_segments = segments_for_each(walk->profile),
                          .builders = must(calloc(processes, sizeof(void *))),
                          .is_dropped = must(calloc(processes, sizeof(bool)))};
  walk_add(walk,
           (struct pass){.state = model,
                         .take = {[EVENT_RANGE] = walk->query->what_if_count ? take_range : NULL,
                                  [EVENT_OPEN_CALL] = take_call,
                                  [EVENT_CALL] = take_call,
                                  [EVENT_CALL_RUN] = take_call,
                                  [EVENT_CALL_TOTALS] = take_call_totals,
                                  [EVENT_BUILD] = take_build,
                                  [EVENT_ALLOCATION] = take_allocation,
                                  [EVENT_DEPENDENCY] = take_dependency,
                                  [EVENT_OTHER_SIGNAL] = take_other_signal,
                                  [EVENT_LAUNCH] = take_launch,
                                  [EVENT_WAIT] = take_wait,
                                  [EVENT_SAMPLE] = take_sample},
                         .end_process = end_process,
                         .calls = CALLS_SUMMED});
}

/* The last stretch lasts as long as the main thread was seen. */
static void add_last_node(struct graph_builder *builder, const struct process_timing *timing) {
  struct model_thread *main = builder_thread(builder, builder->graph.process->key.pid);
  if (main->sampled_until < builder->recent_threads.latest_first[0]->last.until)
    main = builder->recent_threads.latest_first[0];
  int64_t end = MAX(MAX(main->sampled_until, main->last.until), timing->life.start);
  struct operation_key key = builder_key(builder, ACTION_CALL, end);
  builder_open(builder, main, end, builder_operation(builder, key, NULL, NULL));
  builder_close(builder);
  builder->graph.life.end = builder->tape.latest_end;
}

void model_end(struct model *model) {
  FOR_EACH (process, model->lines->profile->processes.entries)
    end_process(model, *process);
  for (size_t at = 0; at < model->count; at++) {
    struct graph_builder *builder = model->kept[at];
    const struct process_timing *timing = model->timing->processes[builder->graph.process->number];
    if (timing)
      add_last_node(builder, timing);
    complete_graph(&builder->graph, &builder->tape,
                   timing ? timing_steps_of(model->timing, timing) : NULL);
    builder_free(builder);
  }
  map_free_with_values(&model->places);
}

void model_free(struct model *model) {
  for (size_t at = 0; at < model->count; at++) {
    wait_graph_free(&model->kept[at]->graph);
    free(model->kept[at]);
  }
  free(model->builders);
  free(model->is_dropped);
}
