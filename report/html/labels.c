#include "report/html/labels.h"

#include "analysis/describe.h"
#include "support/units.h"

#include <string.h>

/* Each kind has its own room, so a million range names cannot cost the kernels theirs. */
enum { KERNEL_LABEL_BYTES = 1 << 20, LABEL_BYTES = 512 << 10, LABEL_OVERHEAD = 32 };

static bool has_room(const struct labels *labels, enum label_kind kind) {
  return labels->bytes[kind] < (kind == LABEL_KERNEL ? KERNEL_LABEL_BYTES : LABEL_BYTES);
}

static uint32_t find(const struct labels *labels, uint64_t key) {
  const struct label *label = map_get(&labels->by_key, key);
  return label ? label->number : 0;
}

static uint32_t add(struct labels *labels, uint64_t key, enum label_kind kind, const char *text,
                    size_t length) {
  if (!has_room(labels, kind))
    return 0;
  length = strnlen(text, length);
  struct label *label = must(calloc(1, sizeof *label + length + 1));
  memcpy(label->text, text, length);
  label->kind = kind;
  label->number = (uint32_t)labels->all.count + 1;
  APPEND(labels->all, label);
  must(map_put(&labels->by_key, key, label) ? label : NULL);
  labels->bytes[kind] += length + LABEL_OVERHEAD;
  return label->number;
}

/* For a text that belongs to something which stays at one address. */
static uint32_t label_at(struct labels *labels, const void *address, enum label_kind kind,
                         const char *text) {
  uint32_t number = find(labels, (uintptr_t)address);
  return number ? number : add(labels, (uintptr_t)address, kind, text, strlen(text));
}

uint32_t label_of_text(struct labels *labels, enum label_kind kind, const char *text) {
  uint64_t key = map_hash(map_hash(0, &kind, sizeof kind), text, strlen(text));
  uint32_t number = find(labels, key);
  return number ? number : add(labels, key, kind, text, strlen(text));
}

uint32_t label_of_call(struct labels *labels, const struct function *function) {
  enum label_kind kind = function->traits & GTAP_BUILDS  ? LABEL_BUILD
                         : function->traits & GTAP_WAITS ? LABEL_WAIT
                                                         : LABEL_CALL;
  return label_at(labels, function, kind, function->name);
}

uint32_t label_of_command(struct labels *labels, const struct command *command) {
  if (command->kernel)
    return label_at(labels, command->kernel, LABEL_KERNEL, command->kernel);
  const char *name = command_kind_names[command->kind];
  return label_at(labels, &command_kind_names[command->kind],
                  gtap_is_transfer(command->kind) ? LABEL_TRANSFER : LABEL_COMMAND, name);
}

uint32_t label_of_range(struct labels *labels, const struct event *range) {
  const char *name = event_text(range, 0) ? event_text(range, 0) : "";
  enum label_kind kind = range->range.kind == GTAP_RANGE_MARK ? LABEL_MARK : LABEL_RANGE;
  return label_of_text(labels, kind, name);
}

uint32_t label_of_omission(struct labels *labels, const struct event *omission) {
  const char *const *name = &omission_names[omission->range.reason];
  return label_at(labels, (const void *)name, LABEL_NOT_RECORDED, *name);
}

static void add_sizes(struct text *text, const char *title, const uint64_t sizes[3]) {
  for (size_t axis = 0; axis < 3 && sizes[axis] != GTAP_UNKNOWN; axis++)
    text_add(text, "%s%s", axis ? " × " : title, as_plain(sizes[axis]).text);
}

uint32_t label_of_shape(struct labels *labels, const struct shape *shape) {
  if (shape->global[0] == GTAP_UNKNOWN)
    return 0;
  uint64_t key = map_hash(0, shape, sizeof *shape);
  uint32_t number = find(labels, key);
  if (number || !has_room(labels, LABEL_NOTE))
    return number;
  struct text text = {0};
  add_sizes(&text, "Work size ", shape->global);
  add_sizes(&text, ", in groups of ", shape->local);
  OWNED char *described = text_take(&text);
  return add(labels, key, LABEL_NOTE, described, strlen(described));
}

uint32_t label_of_status(struct labels *labels, const struct event *call) {
  if (!call->call.status)
    return 0;
  const struct api *api = call->source->api;
  uint64_t key = map_hash((uintptr_t)api, &call->call.status, sizeof call->call.status);
  uint32_t number = find(labels, key);
  if (number)
    return number;
  OWNED char *status = describe_status(api, call->call.status);
  OWNED char *text = format_text("Returned %s", status);
  return add(labels, key, LABEL_PROBLEM, text, strlen(text));
}

uint32_t label_of_no_return(struct labels *labels) {
  static const char text[] = "Had not returned when the recording ended";
  return label_at(labels, text, LABEL_PROBLEM, text);
}

uint32_t label_of_no_end(struct labels *labels) {
  static const char text[] = "Had not ended when the recording did";
  return label_at(labels, text, LABEL_PROBLEM, text);
}

void labels_free(struct labels *labels) {
  map_free_with_values(&labels->by_key);
  free(labels->all.items);
}
