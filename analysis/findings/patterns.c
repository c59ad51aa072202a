#include "analysis/findings/patterns.h"

enum { SMALLEST_WAVE = 32 };

/* Names the commonest by majority vote. */
static void count(struct habit *habit, const struct command_event *command) {
  const char *name = command->kernel ? command->kernel : command_kind_names[command->kind];
  habit->count++;
  habit->ns += (uint64_t)command->time.duration;
  habit->bytes += command->bytes == GTAP_UNKNOWN ? 0 : command->bytes;
  if (!habit->lead) {
    habit->name = name;
    habit->stack = command->stack;
  }
  habit->lead += habit->name == name ? 1 : UINT64_MAX;
}

uint64_t group_count(const struct command_event *command) {
  const struct shape *shape = &command->shape;
  uint64_t groups = 1;
  for (size_t axis = 0; axis < 3 && shape->global[axis] != GTAP_UNKNOWN; axis++) {
    uint64_t local = shape->local[axis] == GTAP_UNKNOWN ? 1 : MAX(shape->local[axis], 1);
    groups *= MIN(shape->global[axis] / local + (shape->global[axis] % local != 0), 1U << 20);
  }
  bool on_gpu =
      command->device && command->device->type && strcmp(command->device->type, "gpu") == 0;
  return shape->local[0] == GTAP_UNKNOWN && on_gpu ? (groups + SMALLEST_WAVE - 1) / SMALLEST_WAVE
                                                   : groups;
}

static void take_kernel(struct habits *habits, const struct command_event *command) {
  count(&habits->kernels, command);
  if (command->time.duration < TINY_KERNEL_NS) {
    count(&habits->tiny_kernels, command);
    return;
  }
  uint64_t units = command->device ? command->device->compute_units : GTAP_UNKNOWN;
  uint64_t groups = group_count(command);
  if (units == GTAP_UNKNOWN || !units || command->shape.global[0] == GTAP_UNKNOWN ||
      2 * groups >= units)
    return;
  count(&habits->small_grids, command);
  habits->unused_device_ns +=
      (uint64_t)((double)command->time.duration * (1 - (double)groups / (double)units));
  if (habits->small_grids.name == command->kernel)
    habits->small_grid = *command;
}

void habits_take_command(struct habits *habits, const struct command_event *command) {
  bool crosses =
      command->kind == GTAP_KIND_HOST_TO_DEVICE || command->kind == GTAP_KIND_DEVICE_TO_HOST;
  habits->commands++;
  if (command->kernel)
    take_kernel(habits, command);
  if (crosses && command->bytes < TINY_TRANSFER_BYTES)
    count(&habits->tiny_transfers, command);
  if (crosses && command->blocking)
    count(&habits->blocking_transfers, command);
  if (command->pageable && command->bytes >= LARGE_TRANSFER_BYTES)
    count(&habits->pageable_transfers, command);
}

static void count_object(struct habits *habits, const struct call_event *call, const char *kind,
                         int change) {
  for (struct object_count *object = habits->objects; object < habits->objects + MOST_OBJECT_KINDS;
       object++) {
    if (!object->kind)
      *object =
          (struct object_count){kind, 0, strcmp(call->origin.source->collector, "opencl") == 0};
    if (object->kind == kind || strcmp(object->kind, kind) == 0) {
      object->alive += change;
      return;
    }
  }
}

static size_t event_field_of(const struct function *function) {
  const char *at = function->parameters;
  size_t field = CALL_FIRST_PARAMETER;
  for (struct parameter parameter; field < CODEC_MAX_FIELDS && api_next_parameter(&at, &parameter);
       field += MIN(parameter.width, CODEC_MAX_FIELDS))
    if (slice_equals(parameter.name, "event"))
      return field;
  return 0;
}

/* An enqueue creates an event if the program asks for one. */
static void take_enqueue(struct habits *habits, const struct call_event *call) {
  if (habits->last_enqueue != call->function)
    habits->its_event_field = event_field_of(habits->last_enqueue = call->function);
  if (habits->its_event_field && call->record->fields[habits->its_event_field] != GTAP_UNKNOWN)
    count_object(habits, call, "event", 1);
}

void habits_take_call(struct habits *habits, const struct call_event *call) {
  const struct function *function = call->function;
  if (call->status)
    return;
  if (function->traits & GTAP_ENQUEUES)
    take_enqueue(habits, call);
  if (!function->object)
    return;
  count_object(habits, call, function->object, function->traits & GTAP_RELEASES ? -1 : 1);
  if (strstr(function->object, "mem") || strcmp(function->object, "pointer") == 0)
    habits->memory_call_ns += call->origin.duration;
}

void habits_take_build(struct habits *habits, const struct build_event *build) {
  if (build->status || build->program == GTAP_UNKNOWN)
    return;
  struct same_builds_key key = {build->program,
                                map_hash((uintptr_t)build->function,
                                         build->options.bytes ? build->options.bytes : "",
                                         build->options.length)};
  struct same_builds *same = index_entry(&habits->builds, &key, sizeof key, sizeof *same);
  same->ns_after_first += same->count++ ? build->origin.duration : 0;
}

void habits_take_allocation(struct habits *habits, const struct allocation_event *allocation) {
  if (allocation->handle == GTAP_UNKNOWN) /* a runtime's own */
    return;
  habits->frees += allocation->freed;
  habits->allocations += !allocation->freed;
  habits->reallocations += !allocation->freed && habits->frees > habits->reallocations;
}
