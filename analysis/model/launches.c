#include "analysis/model/launches.h"

#include "base/kernel_kinds.h"

enum {
  LARGE_TRANSFER_BYTES = 1 << 20,
  /* The grid of a shorter kernel does not matter. */
  SHORTEST_FILLING_NS = 10000,
  PYTHON_STACK_COST_NS = 250,
};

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
    program =
        command->origin.program == GTAP_UNKNOWN
            ? NULL
            : program_use_of(&builder->graph, command->origin.program, command->origin.options);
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

/* Until kernels have been seen side by side, each is taken to fill its device. */
static void add_edge_to_last_kernel(struct graph_builder *builder, const struct command *command,
                                    struct command_mark mark) {
  struct command_mark last = builder->last_kernel;
  if (last.serial && last.queue != mark.queue && builder->last_kernel_device == command->device) {
    builder->kernels_overlap |= last.end > mark.start && last.start < mark.end;
    if (!builder->kernels_overlap && last.end <= mark.start)
      builder_add_edge(builder, last, 1);
  }
  builder->last_kernel = mark;
  builder->last_kernel_device = command->device;
}

/* A wait also orders commands that no queue does. That order must outlast an edit of the wait. */
static void keep_order_of_host(struct graph_builder *builder, const struct model_queue *queue) {
  struct model_thread *thread = builder->open.thread;
  if (thread->awaited.queue != queue->number || queue->is_out_of_order) {
    builder_add_edge(builder, thread->awaited, 1);
    builder->graph.ordering_waits++;
  }
  thread->awaited.serial = 0;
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
  if (open->thread->awaited.serial)
    keep_order_of_host(builder, queue);
  if (UNLIKELY(builder->graph.queues.count > 1))
    add_edge_on_device(builder, command);
  if (is_work)
    note_work(builder, launch);
  struct command_mark mark = {builder->tape.count + 1, node->start, node->end, queue->number,
                              node->thread};
  if (open->operation->key.action == ACTION_KERNEL)
    add_edge_to_last_kernel(builder, command, mark);
  commands_add(&builder->commands, queue, mark, launch->execution.signal);
}
