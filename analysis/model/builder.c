#include "analysis/model/builder.h"

#include "analysis/model/places.h"

enum {
  /* Past these, new operations and kinds of stretch are no longer told apart. */
  MOST_OPERATIONS = 1 << 15,
  MOST_STRETCH_KINDS = 1 << 15,
  SHORTEST_POLLING_NS = 200000,
  /* A command's place on the host's clock is not exact. */
  SLACK_NS = 20000,
};

void cover_stretch(struct pending_cover *cover, struct interval interval) {
  cover->ns += MAX(interval.end - MAX(interval.start, cover->until), 0);
  cover->until = MAX(cover->until, interval.end);
}

ALWAYS_INLINE uint64_t take_cover(struct pending_cover *cover, struct interval stretch) {
  int64_t ns =
      cover->ns + MAX(cover->carried_until - stretch.start, 0) - MAX(cover->until - stretch.end, 0);
  *cover = (struct pending_cover){cover->until, cover->until, 0};
  return (uint64_t)MAX(MIN(ns, stretch.end - stretch.start), 0);
}

struct model_thread *builder_thread(struct graph_builder *builder, uint64_t id) {
  struct model_thread *thread = builder->latest_thread;
  if (thread && thread->id == id)
    return thread;
  thread = index_entry(&builder->threads, &id, sizeof id, sizeof *thread);
  if (!thread->is_known) {
    thread->is_known = true;
    thread->number = (uint32_t)builder->graph.threads.count;
    thread->began = builder->graph.life.start;
    thread->sampled_until = thread->last.until = -TIMELINE_LIMIT;
    APPEND(builder->graph.threads, (struct graph_track){builder->graph.process->latest, id});
  }
  return builder->latest_thread = thread;
}

struct operation *builder_find_operation(struct graph_builder *builder, struct operation_key key,
                                         const struct event *event, const struct operation *like) {
  struct index *operations = &builder->graph.operations;
  size_t known = operations->entries.count;
  struct operation *operation = index_find(operations, &key, sizeof key);
  if (!operation && known >= MOST_OPERATIONS)
    key = (struct operation_key){.name = "others", .traits = key.traits, .action = key.action};
  if (!operation)
    operation = index_entry(operations, &key, sizeof key, sizeof *operation);
  if (operations->entries.count == known)
    return operation;
  operation->number = (uint32_t)known;
  if (like) {
    operation->place = like->place;
    operation->function = like->function;
    operation->own_cost_ns = like->own_cost_ns;
  }
  if (event && key.stack) {
    operation->place = place_of_stack(builder->lines->profile, builder->places, key.stack);
    operation->place.line = lines_line_of_call(builder->lines, event);
  }
  return operation;
}

static bool is_unrecorded_since(const struct graph_builder *builder, int64_t time) {
  const struct process_timing *timing = *builder->timing;
  if (!timing)
    return false;
  bool has_hole = timing->missing.causes || timing->unrecorded.end > timing->unrecorded.start;
  return timing->state_is_unknown || (has_hole && timing->unrecorded.end > time);
}

void builder_add_edge(struct graph_builder *builder, struct command_mark mark, size_t first_slot) {
  struct open_node *open = &builder->open;
  uint64_t distance = builder->tape.count + 1 - mark.serial;
  if (!mark.serial || !distance || distance > UINT32_MAX)
    return;
  size_t slot = first_slot;
  for (size_t at = 0; at < MOST_EDGES; at++) {
    if (open->node.after[at] == distance)
      return;
    if (at > first_slot && open->edge_ends[at] < open->edge_ends[slot])
      slot = at;
  }
  if (mark.end < open->edge_ends[slot])
    return;
  open->node.after[slot] = (uint32_t)distance;
  open->edge_ends[slot] = mark.end;
  if (mark.end >= open->node.ready)
    open->latest_edge = mark;
  open->node.ready = MAX(open->node.ready, mark.end);
}

/* For a wait that does not say what it waited for: it is taken to need all that it saw finish. */
static void infer_wait(struct graph_builder *builder) {
  struct interval until_return = {INT64_MIN, builder->open.node.until + SLACK_NS};
  struct command_mark last = commands_ended_in(&builder->commands, until_return, UINT32_MAX);
  builder_add_edge(builder, last, 0);
  if (builder->graph.queues.count > 1)
    builder_add_edge(builder, commands_ended_in(&builder->commands, until_return, last.queue), 0);
}

/* Calls such as cudaFree wait for the device without saying so. */
static void infer_wait_in_call(struct graph_builder *builder) {
  struct taped_node *node = &builder->open.node;
  struct interval second_half = {node->at + (node->until - node->at) / 2, node->until};
  builder_add_edge(builder, commands_ended_in(&builder->commands, second_half, UINT32_MAX), 0);
  node->waits = node->ready != INT64_MIN;
}

static void settle_command(struct graph_builder *builder) {
  struct open_node *open = &builder->open;
  struct taped_node *node = &open->node;
  bool starts_in_call = node->start < node->until;
  node->waits =
      starts_in_call && (node->waits || node->ready > node->at || node->end <= node->until);
  if (node->start - MAX(node->at, node->ready) < STALL_NS)
    return;
  struct operation_key key = open->operation->key;
  /* That a queue may hold earlier work is told only after the first launch on it. */
  if (!(key.traits & TRAIT_UNRECORDED) && is_unrecorded_since(builder, node->at)) {
    key.traits |= TRAIT_UNRECORDED;
    open->operation = builder_operation(builder, key, NULL, open->operation);
  } else if (open->may_be_first_launch) {
    key.program = open->operation->kernel_program;
    key.traits |= TRAIT_FIRST_LAUNCH | (key.program && key.program->builds > 1 ? TRAIT_REBUILT : 0);
    open->operation = builder_operation(builder, key, NULL, open->operation);
  }
}

static void count_address(struct operation *operation, uint64_t address, uint64_t bytes) {
  uint64_t before = operation->addresses[0];
  operation->same_address += address == before || address == operation->addresses[1];
  operation->next_address += address > before && address - before == bytes;
  operation->addresses[1] = before;
  operation->addresses[0] = address;
}

static void count_operation(const struct open_node *open) {
  struct operation *operation = open->operation;
  operation->count++;
  operation->bytes += open->bytes;
  operation->call_ns += (uint64_t)(open->node.until - open->node.at);
  operation->device_ns += (uint64_t)(open->node.end - open->node.start);
  operation->in_rows += open->is_in_row;
  if (open->address)
    count_address(operation, open->address, open->bytes);
}

/* Each size is four times the one before. */
static uint32_t size_of_stretch(uint64_t ns) {
  return (uint32_t)(64 - __builtin_clzll(ns | CLOSE_SUCCESSION_NS)) / 2;
}

static struct stretch_kind *stretch_kind_for(struct graph_builder *builder,
                                             struct stretch_key key) {
  struct stretch_kind **recent = &builder->stretches[remembered_slot(
      (uintptr_t)key.before + 3 * (uintptr_t)key.after + key.size)];
  if (*recent && (*recent)->key.before == key.before && (*recent)->key.after == key.after &&
      (*recent)->key.size == key.size && (*recent)->key.is_unrecorded == key.is_unrecorded)
    return *recent;
  struct index *stretches = &builder->graph.stretches;
  size_t known = stretches->entries.count;
  if (known >= MOST_STRETCH_KINDS && !index_find(stretches, &key, sizeof key))
    key.before = key.after = NULL;
  *recent = index_entry(stretches, &key, sizeof key, sizeof **recent);
  if (stretches->entries.count > known)
    (*recent)->number = (uint32_t)known;
  return *recent;
}

static void count_stretch(struct graph_builder *builder) {
  struct open_node *open = &builder->open;
  uint64_t ns = (uint64_t)MAX(open->node.at - open->node.from, 0);
  struct stretch_kind *kind = stretch_kind_for(
      builder, (struct stretch_key){open->before, open->operation, size_of_stretch(ns),
                                    open->stretch_is_unrecorded});
  open->node.stretch = kind->number;
  kind->count++;
  kind->among_kernels += builder->compute_ns > 0;
  kind->ns += ns;
  kind->in_calls_ns += open->in_calls_ns;
  for (size_t at = 0; open->thread->ranges && at < MOST_WHAT_IFS; at++)
    kind->range_ns[at] += open->range_ns[at];
  if (UNLIKELY(open->sampled.entries.count)) {
    FOR_EACH (entry, open->sampled.entries) {
      const struct sampled_time *time = *entry;
      add_sampled_time(&kind->sampled, time->place, time->ns);
    }
    index_free(&open->sampled);
  }
}

void builder_close(struct graph_builder *builder) {
  struct open_node *open = &builder->open;
  if (!open->operation)
    return;
  enum action action = open->operation->key.action;
  if (has_command(open->operation))
    settle_command(builder);
  else if (action == ACTION_WAIT && open->node.ready == INT64_MIN)
    infer_wait(builder);
  else if (action >= ACTION_CREATE && open->node.until - open->node.at >= LONG_CALL_NS)
    infer_wait_in_call(builder);
  if (action == ACTION_WAIT && open->node.ready != INT64_MIN)
    open->thread->awaited = open->latest_edge;
  builder->graph.waits += open->node.waits;
  builder->graph.waits_for_downloads +=
      action == ACTION_WAIT && has_trait(open->operation, TRAIT_AFTER_DOWNLOAD);
  open->node.operation = open->operation->number;
  count_operation(open);
  count_stretch(builder);
  tape_add(&builder->tape, &open->node);
  open->thread->last = (struct thread_mark){builder->tape.count, open->node.until, open->operation};
  open->operation = NULL;
}

ALWAYS_INLINE void begin_node(struct graph_builder *builder, struct model_thread *thread,
                              struct thread_mark origin, int64_t at) {
  struct open_node *open = &builder->open;
  uint64_t distance = origin.serial ? builder->tape.count + 1 - origin.serial : 0;
  open->node = (struct taped_node){.from = origin.until,
                                   .at = at,
                                   .until = at,
                                   .ready = INT64_MIN,
                                   .follows = (uint32_t)MIN(distance, UINT32_MAX),
                                   .thread = thread->number};
  open->thread = thread;
  open->before = origin.operation;
  for (size_t slot = 0; slot < MOST_EDGES; slot++)
    open->edge_ends[slot] = INT64_MIN;
  open->bytes = open->address = open->in_calls_ns = 0;
  open->may_be_first_launch = open->is_in_row = false;
  open->stretch_is_unrecorded = is_unrecorded_since(builder, origin.until);
}

static void add_inferred_wait(struct graph_builder *builder, struct model_thread *thread,
                              struct thread_mark origin, struct command_mark awaited) {
  struct operation_key key = builder_key(builder, ACTION_WAIT, origin.until);
  key.traits |= TRAIT_INFERRED;
  begin_node(builder, thread, origin, origin.until);
  memset(builder->open.range_ns, 0, sizeof builder->open.range_ns);
  builder->open.operation = builder_operation(builder, key, NULL, NULL);
  builder->open.node.until = awaited.end;
  builder->open.node.waits = true;
  builder_add_edge(builder, awaited, 0);
  builder_close(builder);
}

void builder_open(struct graph_builder *builder, struct model_thread *thread, int64_t at,
                  struct operation *operation) {
  builder_close(builder);
  struct thread_mark origin =
      builder->recent_threads.latest_first[0] == thread
          ? thread->last
          : switch_to_thread(&builder->recent_threads, thread, builder->tape.count, at);
  bool lacks_waits = (has_command(operation) && !operation->function) ||
                     is_unrecorded_since(builder, origin.until);
  if (UNLIKELY(lacks_waits || at - origin.until >= SHORTEST_POLLING_NS)) {
    struct command_mark awaited = polled_command(&builder->commands, thread,
                                                 (struct interval){origin.until, at}, lacks_waits);
    if (awaited.serial) {
      add_inferred_wait(builder, thread, origin, awaited);
      origin = thread->last;
    }
  }
  begin_node(builder, thread, origin, at);
  struct open_node *open = &builder->open;
  struct interval stretch = {origin.until, at};
  open->operation = operation;
  if (at <= thread->calls.until + CLOSE_SUCCESSION_NS)
    cover_stretch(&thread->calls, (struct interval){origin.until, at});
  open->in_calls_ns = take_cover(&thread->calls, stretch);
  thread->call_runs = 0;
  for (size_t place = 0; thread->ranges && place < MOST_WHAT_IFS; place++)
    open->range_ns[place] = take_cover(&thread->ranges[place], stretch);
  if (UNLIKELY(thread->sampled.entries.count)) {
    open->sampled = thread->sampled;
    thread->sampled = (struct index){0};
  }
}

void builder_free(struct graph_builder *builder) {
  FOR_EACH (entry, builder->threads.entries) {
    struct model_thread *thread = *entry;
    index_free(&thread->sampled);
    free(thread->ranges);
  }
  index_free(&builder->threads);
  index_free(&builder->open.sampled);
  known_commands_free(&builder->commands);
  tape_free(&builder->tape);
}
