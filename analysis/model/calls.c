#include "analysis/model/calls.h"

/* Whether the event is about the same call as the open node. */
static bool continues_open(const struct graph_builder *builder, const struct event *event) {
  return is_open_on(builder, event) && builder->open.node.at == event->start;
}

ALWAYS_INLINE void open_for_call(struct graph_builder *builder, const struct event *call,
                                 struct operation_key key, const struct operation *like) {
  struct operation *operation = builder_operation(builder, key, call, like);
  if (continues_open(builder, call) && !has_command(builder->open.operation))
    builder->open.operation = operation;
  else
    builder_open(builder, builder_thread(builder, call->thread), call->start, operation);
  builder->open.node.until = MAX(builder->open.node.until, call->end);
  if (call->kind != EVENT_WAIT)
    operation->function = call->call.function;
}

/* The first of a wait's events opens its node. Its record, if it has one, brings the stack. */
static void open_for_wait(struct graph_builder *builder, const struct event *wait) {
  const struct operation *open = continues_open(builder, wait) ? builder->open.operation : NULL;
  struct operation_key key = builder_key(builder, ACTION_WAIT, wait->start);
  if (open && open->key.action == ACTION_WAIT)
    key = open->key;
  else if (builder->has_unawaited_download)
    key.traits |= TRAIT_AFTER_DOWNLOAD;
  else if (builder->latest_work && builder->latest_work->key.action == ACTION_UPLOAD)
    key.traits |= TRAIT_AFTER_UPLOAD;
  builder->has_unawaited_download = false;
  if (wait->kind == EVENT_WAIT)
    key.stack = wait->call.stack;
  else
    key.name = wait->call.function->name;
  open_for_call(builder, wait, key, open);
  builder->open.node.waits = true;
}

static bool is_costly_object(const struct function *function) {
  return function->object && strcmp(function->object, "event") != 0 &&
         strcmp(function->object, "signal") != 0;
}

static void take_other_call(struct graph_builder *builder, const struct event *call) {
  const struct function *function = call->call.function;
  struct operation_key key = builder_key(builder, ACTION_CALL, call->start);
  const struct operation *like = NULL;
  key.name = function->name;
  if (function->traits & GTAP_CREATES && function->object) {
    key.action = ACTION_CREATE;
    const char *loads_binary = call->source->runtime->loads_binary;
    builder->graph.loaded_binaries += loads_binary && strcmp(function->name, loads_binary) == 0;
  } else if (function->traits & GTAP_RELEASES && function->object) {
    key.action = ACTION_RELEASE;
  } else if (runtime_may_compile_in(call->source->runtime, function->name)) {
    key.action = ACTION_LATE_BUILD;
    like = builder->latest_build;
    key.program = like ? like->key.program : NULL;
    key.traits |= like ? like->key.traits & TRAIT_REBUILT : 0;
  }
  open_for_call(builder, call, key, like);
}

/* Whether it is more than a part of the host's stretch. */
static bool needs_node(const struct event *call) {
  const struct function *function = call->call.function;
  if (event_ns(call) >= LONG_CALL_NS)
    return true;
  if (function->traits & GTAP_RELEASES && event_ns(call) < CLOSE_SUCCESSION_NS / 4)
    return false;
  return function->traits & (GTAP_CREATES | GTAP_RELEASES) && !call->call.status &&
         is_costly_object(function);
}

static void take_short_calls(const struct graph_builder *builder, struct model_thread *thread,
                             const struct event *calls) {
  bool is_new_run = calls->start > thread->calls.until + CLOSE_SUCCESSION_NS;
  int64_t start = is_new_run ? calls->start : thread->calls.until;
  thread->call_runs += is_new_run;
  cover_stretch(&thread->calls,
                (struct interval){MAX(start, latest_call(builder, thread).until), calls->end});
}

void graph_take_call(struct graph_builder *builder, const struct event *call) {
  struct model_thread *thread = builder_thread(builder, call->thread);
  struct open_node *open = &builder->open;
  if (call->kind == EVENT_CALL)
    builder->graph.cost_of_calls_ns += call->source->runtime->call_cost_ns;
  if (call->kind == EVENT_CALL_RUN) {
    take_short_calls(builder, thread, call);
    return;
  }
  bool waits = call->call.function->traits & GTAP_WAITS;
  if (continues_open(builder, call) && has_command(open->operation)) {
    open->address = call->call.address;
    /* Whether a short call is seen depends on the other passes, and must change nothing. */
    if (event_ns(call) >= LONG_CALL_NS)
      open->node.until = call->end;
    else
      take_short_calls(builder, thread, call);
    open->node.waits |= waits;
  } else if (call->start < latest_call(builder, thread).until) {
    return;
  } else if (waits) {
    open_for_wait(builder, call);
  } else if (needs_node(call)) {
    take_other_call(builder, call);
  } else {
    take_short_calls(builder, thread, call);
  }
}

void graph_take_call_totals(struct graph_builder *builder, const struct event *totals) {
  builder->graph.cost_of_calls_ns += totals->calls.count * totals->source->runtime->call_cost_ns;
}

/* It tells when the call of a blocking transfer returned. */
static void take_blocking(struct graph_builder *builder, const struct event *wait) {
  const struct operation *open = continues_open(builder, wait) ? builder->open.operation : NULL;
  if (!open || !has_trait(open, TRAIT_BLOCKING))
    return;
  builder->has_unawaited_download = false;
  if (wait->end > wait->start)
    builder->open.node.until = wait->end;
}

static struct model_queue *queue_in(struct graph_builder *builder, const struct event *record,
                                    size_t field) {
  uint64_t id = event_number(record, field);
  return id == GTAP_UNKNOWN
             ? NULL
             : commands_queue(&builder->commands, &builder->graph, record->source, id);
}

static struct command_mark command_in(const struct graph_builder *builder,
                                      const struct event *record, size_t field) {
  return commands_with_signal(&builder->commands, event_number(record, field));
}

static void take_wait_record(struct graph_builder *builder, const struct event *wait) {
  struct open_node *open = &builder->open;
  if (continues_open(builder, wait) && has_command(open->operation)) {
    open->node.until = wait->end;
    open->node.waits = true;
    return;
  }
  if (!continues_open(builder, wait) &&
      wait->start < latest_call(builder, builder_thread(builder, wait->thread)).until)
    return;
  open_for_wait(builder, wait);
  const struct model_queue *queue = queue_in(builder, wait, WAIT_QUEUE);
  if (queue && queue->last.start <= wait->end)
    builder_add_edge(builder, queue->last, 0);
  for (size_t at = WAIT_HANDLES; at < WAIT_STACK && event_number(wait, at) != GTAP_UNKNOWN; at++) {
    struct command_mark mark = command_in(builder, wait, at);
    if (mark.start <= wait->end)
      builder_add_edge(builder, mark, 0);
  }
}

void graph_take_wait(struct graph_builder *builder, const struct event *wait) {
  if (wait->detail_size)
    take_wait_record(builder, wait);
  else
    take_blocking(builder, wait);
}

void graph_take_dependency(struct graph_builder *builder, const struct event *record) {
  struct open_node *open = &builder->open;
  struct model_queue *queue = queue_in(builder, record, DEPENDENCY_QUEUE);
  bool is_of_open = open->operation && has_command(open->operation) &&
                    open->command_id == event_number(record, DEPENDENCY_COMMAND);
  for (size_t at = DEPENDENCY_HANDLES; at < DEPENDENCY_QUEUE; at++) {
    struct command_mark mark = command_in(builder, record, at);
    if (queue && mark.serial && (!queue->awaited.serial || mark.end > queue->awaited.end))
      queue->awaited = mark;
    else if (is_of_open && mark.end <= open->node.end)
      builder_add_edge(builder, mark, 1);
  }
}

void graph_take_other_signal(struct graph_builder *builder, const struct event *record) {
  const struct model_queue *queue = queue_in(builder, record, OTHER_SIGNAL_QUEUE);
  commands_set_signal(&builder->commands, event_number(record, OTHER_SIGNAL_HANDLE),
                      queue ? queue->last : (struct command_mark){0});
}

void graph_take_build(struct graph_builder *builder, const struct event *build) {
  struct operation_key key = builder_key(builder, ACTION_BUILD, build->start);
  key.stack = build->call.stack;
  key.name = build->call.function->name;
  if (!build->call.status && build->call.program != GTAP_UNKNOWN) {
    const char *options = event_text(build, BUILD_TEXT_OPTIONS);
    uint64_t for_devices = map_hash(build->call.program, key.name, strlen(key.name));
    struct program_use *exact = program_use_of(&builder->graph, for_devices, options);
    key.traits |= exact->builds++ ? TRAIT_REBUILT : 0;
    key.program = exact;
    if (build->call.kernels_program != GTAP_UNKNOWN) {
      key.program = program_use_of(&builder->graph, build->call.kernels_program, options);
      key.program->is_known = true;
      key.program->binaries_before = builder->graph.loaded_binaries;
      key.program->builds = MAX(key.program->builds, exact->builds);
    }
  }
  open_for_call(builder, build, key, NULL);
  builder->latest_build = builder->open.operation;
}

void graph_take_allocation(struct graph_builder *builder, const struct event *allocation) {
  struct open_node *open = &builder->open;
  if (allocation->allocation.freed || allocation->allocation.handle == GTAP_UNKNOWN ||
      !open->operation || allocation->start > open->node.until ||
      open->operation->key.action != ACTION_CREATE)
    return;
  struct operation_key key = open->operation->key;
  key.stack = event_stack(allocation);
  key.traits |= allocation_pool_bytes(allocation) != GTAP_UNKNOWN ? TRAIT_POOLED : 0;
  open->operation = builder_operation(builder, key, allocation, open->operation);
  open->bytes = allocation->allocation.uploaded;
}
