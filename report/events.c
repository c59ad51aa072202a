/* Every event, as a JSON object a line. docs/reports.md lists the fields. */
#include "analysis/describe.h"
#include "report/arguments.h"
#include "report/summary.h"

#include <inttypes.h>

static void open_event(struct json *json, const char *type, const struct source *source,
                       uint64_t thread) {
  json_open(json, NULL, '{');
  json_string(json, "event", type);
  json_unsigned(json, "process", source->process->number);
  json_unsigned(json, "pid", source->header.pid);
  json_unsigned(json, "thread", thread);
}

static void open_timed(struct json *json, const char *type, const struct origin *origin,
                       const struct function *function, const int64_t *status) {
  const struct api *api = origin->source->api;
  const char *name = status ? api_status_name(api, function, *status) : NULL;
  OWNED char *number = status && !name ? describe_status(api, *status) : NULL;
  open_event(json, type, origin->source, origin->thread);
  json_string(json, "name", function->name);
  json_signed(json, "start_ns", origin->start);
  json_signed(json, "end_ns", origin->start + (int64_t)origin->duration);
  json_string(json, "status", name ? name : number);
}

static void write_call(void *json, const struct call_event *call) {
  open_timed(json, "call", &call->origin, call->function,
             call_status_is_unknown(call) ? NULL : &call->status);
  write_arguments(json, "arguments", call);
  json_close(json, '}');
}

static void write_open_call(void *json, const struct call_event *call) {
  open_event(json, "unfinished_call", call->origin.source, call->origin.thread);
  json_string(json, "name", call->function->name);
  json_signed(json, "start_ns", call->origin.start);
  json_close(json, '}');
}

/* The device's earlier stamps, kept between the enqueue and the start. */
static void write_stage(struct json *json, const char *key, const struct placement *time,
                        int64_t before_start) {
  if (before_start < 0)
    json_string(json, key, NULL);
  else
    json_signed(json, key, MAX(time->start - before_start, time->enqueued));
}

static void write_outcome(struct json *json, const struct command_event *command) {
  const struct placement *time = &command->time;
  json_string(json, "outcome", outcome_names[command->outcome]);
  if (command->outcome == OUTCOME_FAILED) {
    OWNED char *status = describe_status(command->source->api, command->status);
    json_string(json, "status", status);
  }
  if (command->outcome == OUTCOME_TIMED) {
    write_stage(json, "queued_ns", time, time->since_queued);
    write_stage(json, "submitted_ns", time, command->since_submitted);
    json_signed(json, "start_ns", time->start);
    json_signed(json, "end_ns", time->start + time->duration);
    json_bool(json, "misfit", time->misfit);
  }
}

static void write_command(void *json, const struct command_event *command) {
  open_event(json, "command", command->source, command->thread);
  json_unsigned(json, "id", command->id);
  json_string(json, "kind", command_kind_names[command->kind]);
  if (command->kernel) {
    json_string(json, "name", command->kernel);
    json_sizes(json, "global_size", command->shape.global);
    json_sizes(json, "local_size", command->shape.local);
    json_resources(json, &command->resources);
  }
  if (gtap_is_transfer(command->kind))
    json_unsigned(json, "bytes", command->bytes);
  json_unsigned(json, "queue", command->queue);
  json_unsigned(json, "device_id", command->device ? command->device->number : GTAP_UNKNOWN);
  json_string(json, "call", command->function->name);
  json_signed(json, "call_start_ns", command->time.enqueued);
  write_outcome(json, command);
  json_close(json, '}');
}

static void write_build(void *json, const struct build_event *build) {
  open_timed(json, "build", &build->origin, build->function, &build->status);
  json_bytes(json, "options", build->options.bytes, build->options.length);
  json_bytes(json, "log", build->log.bytes, build->log.length);
  json_close(json, '}');
}

static void write_allocation(void *json, const struct allocation_event *allocation) {
  OWNED char *handle =
      allocation->handle == GTAP_UNKNOWN ? NULL : format_text("0x%" PRIx64, allocation->handle);
  open_event(json, allocation->freed ? "free" : "allocation", allocation->origin.source,
             allocation->origin.thread);
  json_signed(json, "start_ns", allocation->origin.start);
  json_string(json, "space", memory_space_names[allocation->space]);
  json_string(json, "handle", handle);
  json_unsigned(json, "bytes", allocation->bytes);
  json_unsigned(json, "in_use_bytes", allocation->in_use);
  json_close(json, '}');
}

static void write_range(void *json, const struct range_event *range) {
  open_event(json, range->is_mark ? "mark" : "range", range->origin.source, range->origin.thread);
  json_bytes(json, "name", range->name.bytes, range->name.length);
  json_signed(json, "start_ns", range->origin.start);
  json_signed(json, "end_ns", range->origin.start + (int64_t)range->origin.duration);
  json_close(json, '}');
}

void write_events(FILE *out, struct profile *profile) {
  struct json json = {.out = out};
  walk_profile(profile, &(struct visitor){&json, write_call, write_open_call, write_command,
                                          write_build, write_allocation, .range = write_range});
}
