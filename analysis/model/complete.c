#include "analysis/model/complete.h"

#include "analysis/model/phases.h"
#include "analysis/model/places.h"
#include "analysis/model/replay.h"

/* A record shows the delay of only the edge that held a node up. An edit can make another edge do
 * so, and that one then has the delay that is usual in the process. These stand in if none was
 * seen. */
enum delay { DELAY_LATENCY, DELAY_HANDOFF, DELAY_WAKE, DELAY_RETURN, DELAY_COUNT };
static const double usual_if_unseen[DELAY_COUNT] = {5000, 1000, 5000, 1000};

enum { DELAYS_LOOKED_AT = 2000, NODES_BEFORE_BUILD = 64 };

struct completion {
  struct wait_graph *graph;
  const struct tape *tape;
  double usual[DELAY_COUNT];
  size_t *first_nodes; /* of each segment */
  /* The latest nodes, which stand in for those that were dropped. */
  uint32_t *on_thread;
  uint32_t *on_queue;
  uint32_t latest_command;
  double own_cost_ns;        /* of the latest launch, which is still to be taken out */
  double own_share_of_calls; /* of the short stretches */
};

static const struct operation *taped_operation(const struct completion *completion,
                                               const struct taped_node *node) {
  return completion->graph->operations.entries.items[node->operation];
}

/* A call that does not wait has done its own work before its command can start. */
static int64_t submission_of(const struct taped_node *node) {
  return node->waits ? node->at : MAX(MIN(node->start, node->until), node->at);
}

static void note_delays(const struct completion *completion, const struct taped_node *node,
                        struct numbers delays[DELAY_COUNT]) {
  const struct operation *operation = taped_operation(completion, node);
  bool is_wait = operation->key.action == ACTION_WAIT;
  enum delay delay = node->ready > node->at ? DELAY_WAKE : DELAY_RETURN;
  int64_t ns = node->until - MAX(node->ready, node->at);
  if (!is_wait) {
    delay = node->ready > submission_of(node) ? DELAY_HANDOFF : DELAY_LATENCY;
    ns = node->start - MAX(node->ready, submission_of(node));
  }
  if ((is_wait || has_command(operation)) && ns < STALL_NS)
    APPEND(delays[delay], (uint64_t)MAX(ns, 0));
}

static void find_usual_delays(struct completion *completion, size_t node_count) {
  struct numbers delays[DELAY_COUNT] = {{0}};
  size_t stride = node_count / DELAYS_LOOKED_AT;
  FOR_EACH (segment, completion->tape->segments)
    for (size_t at = 0; at < segment->nodes.count / (stride + 1); at++)
      note_delays(completion, &segment->nodes.items[segment->nodes.count - 1 - at], delays);
  for (size_t at = 0; at < DELAY_COUNT; at++) {
    numbers_sort(&delays[at]);
    size_t middle = delays[at].count / 2;
    completion->usual[at] =
        delays[at].count ? (double)delays[at].items[middle] : usual_if_unseen[at];
    free(delays[at].items);
  }
}

static void set_command_costs(const struct completion *completion, const struct taped_node *taped,
                              struct graph_node *node) {
  int64_t submitted = submission_of(taped);
  bool was_queued = taped->ready > submitted;
  double delay = (double)(taped->start - MAX(taped->ready, submitted));
  double usual = completion->usual[was_queued ? DELAY_HANDOFF : DELAY_LATENCY];
  node->call_ns = (double)(submitted - taped->at);
  node->stall_ns = delay >= STALL_NS ? delay - usual : 0;
  node->device_ns = (double)(taped->end - taped->start);
  node->latency_ns = (double)(taped->start - submitted) - node->stall_ns;
  node->handoff_ns = (double)taped->start - (double)taped->ready - node->stall_ns;
  if (was_queued)
    node->latency_ns = MIN(node->latency_ns, completion->usual[DELAY_LATENCY]);
  else
    node->handoff_ns = MIN(node->handoff_ns, completion->usual[DELAY_HANDOFF]);
  node->wake_ns = (double)(taped->until - taped->end);
  node->return_ns = (double)(taped->until - submitted);
  if (taped->waits)
    node->return_ns = MIN(node->return_ns, completion->usual[DELAY_RETURN]);
}

static void set_call_costs(const struct completion *completion, const struct taped_node *taped,
                           struct graph_node *node) {
  double ns = (double)(taped->until - taped->at);
  if (!taped->waits) {
    node->call_ns = ns;
    return;
  }
  bool had_to_wait = taped->ready > taped->at;
  double since_ready = (double)taped->until - (double)taped->ready;
  node->wake_ns = had_to_wait ? since_ready : MIN(since_ready, completion->usual[DELAY_WAKE]);
  node->return_ns = had_to_wait ? MIN(ns, completion->usual[DELAY_RETURN]) : ns;
}

/* The place of the node with that serial, or `otherwise` if it was dropped. */
static uint32_t find_node(const struct completion *completion, const struct tape_segment *segment,
                          uint64_t serial, uint32_t otherwise) {
  const struct tape_segment *first = completion->tape->segments.items;
  for (const struct tape_segment *low = first; segment->first > serial && low < segment;) {
    const struct tape_segment *middle = low + (segment - low) / 2;
    if (middle->first + middle->nodes.count > serial)
      segment = middle;
    else
      low = middle + 1;
  }
  return serial < segment->first
             ? otherwise
             : (uint32_t)(completion->first_nodes[segment - first] + (serial - segment->first));
}

static void set_edges(struct completion *completion, const struct tape_segment *segment,
                      const struct taped_node *taped, struct graph_node *node) {
  uint64_t serial = segment->first + (uint64_t)(taped - segment->nodes.items);
  uint32_t place = (uint32_t)completion->graph->nodes.count;
  bool is_command = has_command(taped_operation(completion, taped));
  uint32_t *on_thread = &completion->on_thread[taped->thread];
  if (taped->follows)
    node->follows = find_node(completion, segment, serial - taped->follows,
                              *on_thread ? *on_thread : place - 1);
  *on_thread = place;
  for (size_t at = 0; at < MOST_EDGES; at++) {
    uint32_t stand_in =
        is_command ? completion->on_queue[taped->queue] : completion->latest_command;
    if (taped->after[at])
      node->after[at] = find_node(completion, segment, serial - taped->after[at], stand_in);
  }
  if (is_command)
    completion->latest_command = completion->on_queue[taped->queue] = place;
}

static double own_share_of_calls(const struct wait_graph *graph) {
  double short_ns = 1;
  FOR_EACH (kind, graph->stretches.entries)
    short_ns += is_short_stretch(*kind) ? (double)((const struct stretch_kind *)*kind)->ns : 0;
  return MIN((double)graph->cost_of_calls_ns / short_ns, 1);
}

/* The cost of recording a launch falls in the stretch after it. That of recording other calls is
 * spread over the short stretches, where most of them are. */
static void take_out_own_cost(struct completion *completion, const struct operation *operation,
                              struct graph_node *node) {
  double cost = completion->own_cost_ns;
  if (is_short_stretch(stretch_of(completion->graph, node)))
    cost += completion->own_share_of_calls * node->stretch_ns;
  cost = MAX(MIN(cost, node->stretch_ns), 0);
  node->stretch_ns -= cost;
  completion->graph->own_cost_ns += cost * node->weight;
  completion->own_cost_ns = (double)operation->own_cost_ns;
}

/* A driver may hold commands back while it compiles, so such a stall goes with the build. */
static void take_out_stalls_during(struct wait_graph *graph, const struct taped_node *build) {
  for (size_t back = 1; back < MIN(graph->nodes.count, NODES_BEFORE_BUILD); back++) {
    struct graph_node *node = &graph->nodes.items[graph->nodes.count - back];
    double stalled_at = (double)node->start - node->stall_ns;
    double overlap = (double)MIN(node->start, build->until) - MAX(stalled_at, (double)build->at);
    if (node->stall_ns > 0 && overlap > 0)
      node->stall_ns -= overlap;
  }
}

/* A command may start only once the host has got further, and set an event or flushed its queue. */
static void tie_stall_to_stretch(struct wait_graph *graph, const struct graph_node *next) {
  struct graph_node *held = &graph->nodes.items[next->follows];
  bool starts_as_stretch_ends = (double)(next->at - held->start) < next->stretch_ns / 10;
  if (held->stall_ns > 0 && !held->waits && starts_as_stretch_ends &&
      next->stretch_ns > held->stall_ns / 2 && held->stall_ns > next->stretch_ns * 0.8 &&
      !has_trait(operation_of(graph, held), TRAIT_FIRST_LAUNCH))
    held->released_by = (uint32_t)graph->nodes.count;
}

static void add_node(struct completion *completion, const struct tape_segment *segment,
                     const struct taped_node *taped) {
  const struct operation *operation = taped_operation(completion, taped);
  struct graph_node node = {.operation = taped->operation,
                            .stretch = taped->stretch,
                            .thread = taped->thread,
                            .queue = taped->queue,
                            .is_command = has_command(operation),
                            .waits = taped->waits,
                            .is_sampled = tape_weight(completion->tape, segment) > 1,
                            .weight = (float)tape_weight(completion->tape, segment),
                            .stretch_ns = (double)(taped->at - taped->from),
                            .at = taped->at,
                            .until = taped->until,
                            .start = taped->start};
  if (has_command(operation))
    set_command_costs(completion, taped, &node);
  else
    set_call_costs(completion, taped, &node);
  if (is_build_operation(operation))
    take_out_stalls_during(completion->graph, taped);
  set_edges(completion, segment, taped, &node);
  take_out_own_cost(completion, operation, &node);
  tie_stall_to_stretch(completion->graph, &node);
  APPEND(completion->graph->nodes, node);
}

static void mark_last_nodes(struct wait_graph *graph) {
  bool *is_seen = must(calloc(graph->operations.entries.count + 1, sizeof *is_seen));
  for (size_t at = graph->nodes.count - 1; at > 0; at--) {
    struct graph_node *node = &graph->nodes.items[at];
    node->is_last = !is_seen[node->operation];
    is_seen[node->operation] = true;
  }
  free(is_seen);
}

static double replayed_ns(struct wait_graph *graph, float factor) {
  FOR_EACH (node, graph->nodes)
    node->weight *= node->is_sampled ? factor : 1;
  struct edit none = edit_create(graph);
  struct replay replay = replay_create(graph);
  replay_run(&replay, &none);
  double ns = total_of_phases(replay.phase_ns);
  replay_free(&replay);
  edit_free(&none);
  return ns;
}

/* The run's duration is known, so the sample's weights are scaled to give it. */
static void calibrate_weights(struct wait_graph *graph) {
  double once_ns = replayed_ns(graph, 1);
  double sampled_ns = replayed_ns(graph, 2) - once_ns;
  double missing_ns = (double)(graph->life.end - graph->life.start) - graph->own_cost_ns - once_ns;
  double factor = 1 + missing_ns / MAX(sampled_ns, 1);
  replayed_ns(graph, (float)(MIN(MAX(factor, 0.5), 2) / 2));
}

void complete_graph(struct wait_graph *graph, struct tape *tape, const struct steps *steps) {
  tape_finish(tape);
  struct completion completion = {
      .graph = graph,
      .tape = tape,
      .own_share_of_calls = own_share_of_calls(graph),
      .first_nodes = must(calloc(tape->segments.count + 1, sizeof(size_t))),
      .on_thread = must(calloc(graph->threads.count + 1, sizeof(uint32_t))),
      .on_queue = must(calloc(graph->queues.count + 1, sizeof(uint32_t)))};
  size_t count = 1;
  for (size_t at = 0; at < tape->segments.count; at++) {
    completion.first_nodes[at] = count;
    count += tape->segments.items[at].nodes.count;
  }
  find_usual_delays(&completion, count);
  graph->recorded_nodes = tape->count;
  graph->nodes.items =
      array_reserve(NULL, &graph->nodes.capacity, count, sizeof(struct graph_node));
  APPEND(graph->nodes, (struct graph_node){0});
  FOR_EACH (segment, tape->segments)
    FOR_EACH (taped, segment->nodes)
      add_node(&completion, segment, taped);
  if (count > 1)
    graph->life.start = tape->segments.items[0].nodes.items[0].from;
  mark_last_nodes(graph);
  divide_into_phases(graph, steps);
  divide_stretches(graph);
  if (is_sampled(graph))
    calibrate_weights(graph);
  total_steady_state(graph);
  free(completion.first_nodes);
  free(completion.on_thread);
  free(completion.on_queue);
}
