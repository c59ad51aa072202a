#include "analysis/model/calls.h"

#include "base/kernel_kinds.h"

enum {
  LARGE_TRANSFER_BYTES = 1 << 20,
  /* The grid of a shorter kernel does not matter. */
  SHORTEST_FILLING_NS = 10000,
  PYTHON_STACK_COST_NS = 250,
};

static bool is_open_on(const struct graph_builder *builder, const struct event *event) {
  return builder->open.operation && builder->open.thread->id == event->thread;
}

/* Whether the event is about the same call as the open node. */
static bool continues_open(const struct graph_builder *builder, const struct event *event) {
  return is_open_on(builder, event) && builder->open.node.at == event->start;
}

static bool is_inside_call(const struct graph_builder *builder, const struct model_thread *thread,
                           int64_t time) {
  const struct open_node *open = &builder->open;
  return time < (open->operation && open->thread == thread ? open->node.until : thread->last.until);
}

static struct program_use *program_use(struct graph_builder *builder, uint64_t program,
                                       const char *options) {
  uint64_t key = map_hash(program, options, options ? strlen(options) : 0);
  return index_entry(&builder->graph.programs, &key, sizeof key, sizeof(struct program_use));
}

static enum action action_of(const struct command *command) {
  switch (command->kind) {
  case GTAP_KIND_KERNEL:
  case GTAP_KIND_COMMAND_BUFFER:
    return command->communicates ? ACTION_COMMUNICATION : ACTION_KERNEL;
  case GTAP_KIND_HOST_TO_DEVICE:
  case GTAP_KIND_UNMAP:
    return ACTION_UPLOAD;
  case GTAP_KIND_DEVICE_TO_HOST:
  case GTAP_KIND_MAP:
    return ACTION_DOWNLOAD;
  default:
    return gtap_is_transfer(command->kind) ? ACTION_COPY : ACTION_MARKER;
  }
}

static uint32_t traits_of_transfer(const struct graph_builder *builder,
                                   const struct command *command, enum action action) {
  bool is_large = command->bytes >= LARGE_TRANSFER_BYTES;
  return (command->blocking ? TRAIT_BLOCKING : 0) |
         (command->pageable && is_large ? TRAIT_PAGEABLE : 0) |
         (command->bytes < TINY_TRANSFER_BYTES ? TRAIT_TINY : 0) |
         (action == ACTION_UPLOAD && builder->has_download_since_kernel ? TRAIT_AFTER_DOWNLOAD : 0);
}

static struct operation *operation_of_launch(struct graph_builder *builder,
                                             const struct event *launch) {
  const struct command *command = launch->command;
  const struct open_node *open = &builder->open;
  enum action action = action_of(command);
  struct operation_key key = builder_key(builder, action, launch->execution.enqueued);
  key.stack = command->stack;
  key.name = command->name;
  key.device = command->device;
  if (gtap_is_transfer(command->kind))
    key.traits |= traits_of_transfer(builder, command, action);
  if (is_open_on(builder, launch) && has_command(open->operation) &&
      launch->execution.enqueued <= open->node.until)
    key.traits |= TRAIT_IN_BATCH;
  struct operation *operation = builder_operation(builder, key, launch, NULL);
  if (UNLIKELY(!operation->count) && command->function != &undescribed_function) {
    operation->function = command->function;
    operation->own_cost_ns = launch->source->runtime->launch_cost_ns +
                             (operation->place.is_python ? PYTHON_STACK_COST_NS : 0);
  }
  return operation;
}

/* A launch may come from inside a call that has begun already, as under HIP. */
static void open_for_launch(struct graph_builder *builder, const struct event *launch,
                            struct operation *operation) {
  struct open_node *open = &builder->open;
  int64_t at = launch->execution.enqueued;
  if (!is_open_on(builder, launch) || at >= open->node.until) {
    builder_open(builder, builder_thread(builder, launch->thread), at, operation);
    return;
  }
  struct taped_node outer = open->node;
  if (has_command(open->operation) || is_build_operation(open->operation)) {
    open->node.until = at;
    open->node.waits = false;
    builder_open(builder, open->thread, at, operation);
  }
  open->operation = operation;
  open->node.until = outer.until;
  open->node.waits = outer.waits;
}

/* Drivers compile for a new program or shape when it is first launched. */
static void note_shape(struct graph_builder *builder, const struct command *command) {
  struct operation *operation = builder->open.operation;
  struct program_use *program = operation->kernel_program;
  bool is_new = program && program->builds != operation->builds_seen;
  if (!command->serial || command->serial != operation->shape_serial) {
    program = command->origin.program == GTAP_UNKNOWN
                  ? NULL
                  : program_use(builder, command->origin.program, command->origin.options);
    is_new |= !operation->shape_serial || program != operation->kernel_program ||
              memcmp(&operation->shape, &command->shape, sizeof command->shape) != 0;
    operation->shape = command->shape;
    operation->shape_serial = MAX(command->serial, 1);
    operation->kernel_program = program;
  }
  builder->open.may_be_first_launch = is_new;
  if (program) {
    program->was_launched = true;
    operation->builds_seen = program->builds;
  }
}

static void note_grid(struct operation *operation, const struct event *launch) {
  const struct command *command = launch->command;
  uint64_t units = command->device ? command->device->compute_units : GTAP_UNKNOWN;
  if (event_ns(launch) < SHORTEST_FILLING_NS || units == GTAP_UNKNOWN ||
      command->shape.global[0] == GTAP_UNKNOWN)
    return;
  uint64_t groups = group_count(&command->shape, command->device);
  if (groups >= (units + 1) / 2 || !operation->key.device || is_tuned_kernel(command->kernel))
    return;
  operation->unused_ns += (double)event_ns(launch) * (1 - (double)groups / (double)units);
  operation->small_shape = command->shape;
}

static void note_work(struct graph_builder *builder, const struct event *launch) {
  struct open_node *open = &builder->open;
  enum action action = open->operation->key.action;
  if (launch->command->kernel)
    note_shape(builder, launch->command);
  if (launch->command->kernel && action == ACTION_KERNEL)
    note_grid(open->operation, launch);
  if (action <= ACTION_COMMUNICATION) {
    builder->has_download_since_kernel = false;
    builder->compute_ns += action == ACTION_KERNEL ? event_ns(launch) : 0;
  } else {
    open->bytes = launch->command->bytes == GTAP_UNKNOWN ? 0 : launch->command->bytes;
    open->is_in_row = builder->latest_work == open->operation;
    builder->has_download_since_kernel |= action == ACTION_DOWNLOAD;
    builder->has_unawaited_download |= action == ACTION_DOWNLOAD;
  }
  if (launch->command->blocking && action != ACTION_DOWNLOAD)
    builder->has_unawaited_download = false;
  builder->latest_work = open->operation;
}

/* Queues share their device. A command that started just as another queue's ended waited for it. */
static void add_edge_on_device(struct graph_builder *builder, const struct command *command) {
  const struct taped_node *node = &builder->open.node;
  struct interval while_ready = {MAX(node->at, node->ready), node->start};
  struct command_mark other = commands_ended_in(&builder->commands, while_ready, node->queue);
  const struct graph_track *queue = &builder->graph.queues.items[other.queue];
  if (other.serial && source_queue_device(queue->source, queue->id) == command->device)
    builder_add_edge(builder, other, 1);
}

void graph_take_launch(struct graph_builder *builder, const struct event *launch) {
  const struct command *command = launch->command;
  open_for_launch(builder, launch, operation_of_launch(builder, launch));
  struct open_node *open = &builder->open;
  struct taped_node *node = &open->node;
  struct model_queue *queue =
      commands_queue(&builder->commands, &builder->graph, launch->source, command->queue);
  bool is_work = command_is_work(command);
  /* A barrier's time is spent waiting. */
  node->start = is_work ? launch->start : launch->end;
  node->end = launch->end;
  node->queue = queue->number;
  open->command_id = launch->execution.id;
  if (command->blocking) {
    node->waits = true;
    node->until = MAX(node->until, node->end);
  }
  /* On a queue that is out of order, a command that overtook the last did not wait for it. */
  if (queue->last.start <= node->start && queue->last.end <= node->end)
    builder_add_edge(builder, queue->last, 0);
  if (UNLIKELY(queue->awaited.serial)) {
    builder_add_edge(builder, queue->awaited, 1);
    queue->awaited.serial = 0;
  }
  if (UNLIKELY(builder->graph.queues.count > 1))
    add_edge_on_device(builder, command);
  if (is_work)
    note_work(builder, launch);
  struct command_mark mark = {builder->tape.count + 1, node->start, node->end, queue->number};
  commands_add(&builder->commands, queue, mark, launch->execution.signal);
}

static void open_for_call(struct graph_builder *builder, const struct event *call,
                          struct operation_key key, const struct operation *like) {
  struct operation *operation = builder_operation(builder, key, call, like);
  if (continues_open(builder, call) && !has_command(builder->open.operation))
    builder->open.operation = operation;
  else
    builder_open(builder, builder_thread(builder, call->thread), call->start, operation);
  builder->open.node.until = MAX(builder->open.node.until, call->end);
  if (call->kind != EVENT_PLAIN)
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
  if (wait->kind == EVENT_PLAIN)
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

static void take_short_calls(struct model_thread *thread, const struct event *calls) {
  bool is_new_run = calls->start > thread->calls.until + CLOSE_SUCCESSION_NS;
  thread->call_runs += is_new_run;
  cover_stretch(&thread->calls,
                (struct interval){is_new_run ? calls->start : thread->calls.until, calls->end});
}

void graph_take_call(struct graph_builder *builder, const struct event *call) {
  struct model_thread *thread = builder_thread(builder, call->thread);
  struct open_node *open = &builder->open;
  if (call->kind == EVENT_CALL)
    builder->graph.cost_of_calls_ns += call->source->runtime->call_cost_ns;
  if (call->kind == EVENT_CALL_RUN) {
    take_short_calls(thread, call);
    return;
  }
  bool waits = call->call.function->traits & GTAP_WAITS;
  if (continues_open(builder, call) && has_command(open->operation)) {
    open->address = call->call.address;
    /* Whether a short call is seen depends on the other passes, and must change nothing. */
    if (event_ns(call) >= LONG_CALL_NS)
      open->node.until = call->end;
    else
      take_short_calls(thread, call);
    open->node.waits |= waits;
  } else if (is_inside_call(builder, thread, call->start)) {
    return;
  } else if (waits) {
    open_for_wait(builder, call);
  } else if (needs_node(call)) {
    take_other_call(builder, call);
  } else {
    take_short_calls(thread, call);
  }
}

void graph_take_call_totals(struct graph_builder *builder, const struct event *totals) {
  builder->graph.cost_of_calls_ns += totals->calls.count * totals->source->runtime->call_cost_ns;
}

void graph_take_blocking(struct graph_builder *builder, const struct event *wait) {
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
      is_inside_call(builder, builder_thread(builder, wait->thread), wait->start))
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

static void take_dependency(struct graph_builder *builder, const struct event *record) {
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

void graph_take_record(struct graph_builder *builder, const struct event *record) {
  ptrdiff_t type = record->call.function - record->source->profile->plain_records;
  if (type == GTAP_WAIT) {
    take_wait_record(builder, record);
  } else if (type == GTAP_DEPENDENCY) {
    take_dependency(builder, record);
  } else if (type == GTAP_OTHER_SIGNAL) {
    const struct model_queue *queue = queue_in(builder, record, OTHER_SIGNAL_QUEUE);
    commands_set_signal(&builder->commands, event_number(record, OTHER_SIGNAL_HANDLE),
                        queue ? queue->last : (struct command_mark){0});
  }
}

void graph_take_build(struct graph_builder *builder, const struct event *build) {
  struct operation_key key = builder_key(builder, ACTION_BUILD, build->start);
  key.stack = build->call.stack;
  key.name = build->call.function->name;
  if (!build->call.status && build->call.program != GTAP_UNKNOWN) {
    const char *options = event_text(build, BUILD_TEXT_OPTIONS);
    uint64_t for_devices = map_hash(build->call.program, key.name, strlen(key.name));
    struct program_use *exact = program_use(builder, for_devices, options);
    key.traits |= exact->builds++ ? TRAIT_REBUILT : 0;
    key.program = exact;
    if (build->call.kernels_program != GTAP_UNKNOWN) {
      key.program = program_use(builder, build->call.kernels_program, options);
      key.program->is_known = true;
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
