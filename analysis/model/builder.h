/* Turns one process's calls and commands into nodes.
 *
 * Several events describe one call: its launch, the call itself, what it depends on or waited for,
 * and what it allocated. They all have the same start, so the latest node stays open for them. */
#pragma once

#include "analysis/lines/lines.h"
#include "analysis/model/commands.h"
#include "analysis/model/tape.h"
#include "analysis/model/threads.h"
#include "analysis/timing/timing.h"

struct open_node {
  struct taped_node node;
  struct operation *operation; /* NULL if none is open */
  struct model_thread *thread;
  const struct operation *before;
  int64_t edge_ends[MOST_EDGES];
  struct command_mark latest_edge;
  uint64_t command_id;
  uint64_t bytes;
  uint64_t address;
  uint64_t in_calls_ns;
  uint64_t range_ns[MOST_WHAT_IFS];
  struct index sampled;
  bool may_be_first_launch;
  bool is_in_row;
  bool stretch_is_unrecorded;
};

enum { REMEMBERED_KINDS = 64 };

struct graph_builder {
  struct wait_graph graph;
  struct tape tape;
  struct known_commands commands;
  struct lines *lines;
  struct map *places;
  struct process_timing *const *timing; /* its process's, which is NULL at first */

  struct open_node open;
  struct index threads;
  struct recent_threads recent_threads;
  struct model_thread *latest_thread; /* spares most look-ups */
  struct operation *operations[REMEMBERED_KINDS];
  struct stretch_kind *stretches[REMEMBERED_KINDS];
  int64_t range_until[MOST_WHAT_IFS];

  struct command_mark last_kernel;
  const struct device *last_kernel_device;
  bool kernels_overlap;
  const struct operation *latest_build;
  const struct operation *latest_work;
  bool has_unawaited_download;
  bool has_download_since_kernel;
  uint64_t compute_ns;
  /* The line at which the host is blocked, and its latest sample's end. */
  const struct own_line *blocked_at;
  int64_t blocked_until;
};

void cover_stretch(struct pending_cover *cover, struct interval interval);

struct model_thread *builder_thread(struct graph_builder *builder, uint64_t id);

/* It finds or adds one. A new one gets its line from `event`, or else its place from `like`. */
struct operation *builder_find_operation(struct graph_builder *builder, struct operation_key key,
                                         const struct event *event, const struct operation *like);

static inline size_t remembered_slot(uintptr_t mixed) {
  return (size_t)((uint64_t)mixed * 0x9e3779b97f4a7c15U >> 32) % REMEMBERED_KINDS;
}

/* The same, and quick for one that came lately. */
ALWAYS_INLINE struct operation *builder_operation(struct graph_builder *builder,
                                                  struct operation_key key,
                                                  const struct event *event,
                                                  const struct operation *like) {
  struct operation **recent = &builder->operations[remembered_slot(
      (uintptr_t)key.stack + 3 * (uintptr_t)key.name + 64 * (uintptr_t)key.traits + key.action)];
  const struct operation_key *known = *recent ? &(*recent)->key : NULL;
  if (UNLIKELY(!known || known->stack != key.stack || known->name != key.name ||
               known->device != key.device || known->program != key.program ||
               known->traits != key.traits || known->action != key.action ||
               known->ranges != key.ranges))
    *recent = builder_find_operation(builder, key, event, like);
  return *recent;
}

/* A key with the traits and ranges that hold at that time. */
static inline struct operation_key builder_key(const struct graph_builder *builder,
                                               enum action action, int64_t time) {
  const struct process_timing *timing = *builder->timing;
  struct operation_key key = {.action = (uint16_t)action};
  if (UNLIKELY(timing && timing->state_is_unknown))
    key.traits = TRAIT_UNRECORDED;
  for (size_t at = 0; at < builder->lines->query->what_if_count; at++)
    key.ranges |= (uint16_t)((time < builder->range_until[at]) << at);
  return key;
}

static inline bool is_open_on(const struct graph_builder *builder, const struct event *event) {
  return builder->open.operation && builder->open.thread->id == event->thread;
}

/* The thread's latest node, which may be the open one. */
static inline struct thread_mark latest_call(const struct graph_builder *builder,
                                             const struct model_thread *thread) {
  const struct open_node *open = &builder->open;
  return open->operation && open->thread == thread
             ? (struct thread_mark){0, open->node.until, open->operation}
             : thread->last;
}

/* Closes the open node, and opens one for a call that begins at `at`. */
void builder_open(struct graph_builder *builder, struct model_thread *thread, int64_t at,
                  struct operation *operation);
void builder_close(struct graph_builder *builder);
/* The open node waits for that command. Of more than there is room for, the latest count. */
void builder_add_edge(struct graph_builder *builder, struct command_mark mark, size_t first_slot);

/* Frees what only the building needs. */
void builder_free(struct graph_builder *builder);
