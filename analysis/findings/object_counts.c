#include "analysis/findings/object_counts.h"

static struct process_objects *process_of(const struct object_counts *counts,
                                          const struct event *event) {
  return &counts->processes[event->source->process->number];
}

static void count_object(struct process_objects *process, const struct event *call,
                         const char *kind, int change) {
  for (size_t at = 0; at < MOST_OBJECT_KINDS; at++) {
    struct object_count *object = &process->kinds[at];
    if (!object->kind)
      *object = (struct object_count){kind, 0, !call->source->runtime->owns_no_objects};
    if (object->kind == kind || strcmp(object->kind, kind) == 0) {
      object->alive += change;
      return;
    }
  }
}

static void take_call(void *counts, const struct event *call) {
  struct process_objects *process = process_of(counts, call);
  const struct function *function = call->call.function;
  if (call->call.status)
    return;
  if (call->call.returned_event)
    count_object(process, call, "event", 1);
  if (function->object && function->traits & (GTAP_CREATES | GTAP_RETAINS | GTAP_RELEASES))
    count_object(process, call, function->object, function->traits & GTAP_RELEASES ? -1 : 1);
}

static void take_allocation(void *counts, const struct event *event) {
  struct process_objects *process = process_of(counts, event);
  bool is_runtimes = event->allocation.handle == GTAP_UNKNOWN;
  if (is_runtimes || allocation_pool_bytes(event) != GTAP_UNKNOWN)
    return;
  if (event->allocation.freed)
    process->frees++;
  else
    process->reallocations += process->frees > process->reallocations;
}

void object_counts_begin(struct object_counts *counts, struct walk *walk) {
  counts->processes =
      must(calloc(walk->profile->processes.entries.count + 1, sizeof *counts->processes));
  walk_add(walk,
           (struct pass){.state = counts,
                         .take = {[EVENT_CALL] = take_call, [EVENT_ALLOCATION] = take_allocation},
                         .calls = CALLS_SUMMED});
}

void object_counts_free(struct object_counts *counts) {
  free(counts->processes);
}
