#include "analysis/model/replay.h"

#include <math.h>

struct replay replay_create(const struct wait_graph *graph) {
  return (struct replay){
      .graph = graph,
      .nodes = must(calloc(graph->nodes.count + 1, sizeof(struct replayed_node))),
      .stretches = must(calloc(graph->stretches.entries.count + 1, sizeof(double)))};
}

void replay_free(struct replay *replay) {
  free(replay->nodes);
  free(replay->stretches);
}

static void scale_stretches(struct replay *replay, const struct edit *edit) {
  const struct wait_graph *graph = replay->graph;
  for (size_t at = 0; at < graph->stretches.entries.count; at++)
    replay->stretches[at] = 1;
  FOR_EACH (share, graph->shares)
    if (!share->kind->key.is_unrecorded)
      replay->stretches[share->kind->number] -= share->fraction * (1 - *edit_of_share(edit, share));
}

/* The node of `after` that ends last. */
ALWAYS_INLINE uint32_t latest_awaited(const struct replay *replay, const struct graph_node *node) {
  uint32_t latest = node->after[0];
  for (size_t at = 1; at < MOST_EDGES; at++)
    if (node->after[at] && replay->nodes[node->after[at]].done > replay->nodes[latest].done)
      latest = node->after[at];
  return latest;
}

ALWAYS_INLINE bool waits(const struct graph_node *node, const struct operation_edit *costs) {
  return node->waits && (!costs->no_wait || node->is_last);
}

/* A thread that began during another's call has a negative stretch, which no edit changes. */
ALWAYS_INLINE double stretch_ns(const struct replay *replay, const struct graph_node *node) {
  return node->stretch_ns * (node->stretch_ns > 0 ? replay->stretches[node->stretch] : 1);
}

/* One that lasts until a stretch ends shrinks as that does. */
ALWAYS_INLINE double stall_ns(const struct replay *replay, const struct graph_node *node) {
  const struct graph_node *releaser = &replay->graph->nodes.items[node->released_by];
  return node->stall_ns * (node->released_by ? replay->stretches[releaser->stretch] : 1);
}

void replay_run(struct replay *replay, const struct edit *edit) {
  const struct wait_graph *graph = replay->graph;
  struct replayed_node *times = replay->nodes;
  double end = 0;
  double aside = 0;
  scale_stretches(replay, edit);
  memset(replay->phase_ns, 0, sizeof replay->phase_ns);
  times[0] = (struct replayed_node){.done = -INFINITY};
  for (size_t at = 1; at < graph->nodes.count; at++) {
    const struct graph_node *node = &graph->nodes.items[at];
    const struct operation_edit *costs = &edit->operations[node->operation];
    double submitted =
        times[node->follows].returned + stretch_ns(replay, node) + node->call_ns * costs->call;
    double ready = times[latest_awaited(replay, node)].done;
    double start = MAX(submitted + node->latency_ns * costs->overhead,
                       ready + node->handoff_ns * costs->overhead) +
                   stall_ns(replay, node) * costs->stall;
    double done = start + node->device_ns * costs->device;
    if (UNLIKELY(costs->is_aside)) {
      aside = MAX(aside, submitted) + node->device_ns * costs->device;
      done = MAX(submitted, ready);
    }
    double returned = submitted + node->return_ns * costs->call;
    if (waits(node, costs))
      returned = MAX(returned, (node->is_command ? done : ready) + node->wake_ns);
    times[at] = (struct replayed_node){submitted, returned, done};
    if (UNLIKELY(at == graph->first_steady) && start > end) {
      replay->phase_ns[PHASE_START_UP] += (start - end) * node->weight;
      end = start;
    }
    double finished = MAX(MAX(returned, aside), node->is_command ? done : returned);
    if (finished > end) {
      replay->phase_ns[node->phase] += (finished - end) * node->weight;
      replay->last = at;
      end = finished;
    }
  }
}

struct tracer {
  const struct replay *replay;
  const struct edit *edit;
  piece_taker *take;
  void *state;
  uint32_t at;
  bool on_device;
};

static void give(const struct tracer *trace, enum piece_kind kind, double ns) {
  const struct wait_graph *graph = trace->replay->graph;
  const struct graph_node *node = &graph->nodes.items[trace->at];
  bool is_before_steady =
      trace->at == graph->first_steady && kind != PIECE_DEVICE && kind != PIECE_WAKE;
  if (ns != 0)
    trace->take(trace->state, &(struct path_piece){
                                  node, kind, is_before_steady ? PHASE_START_UP : node->phase, ns});
}

static void give_stall(const struct tracer *trace, double ns) {
  struct tracer releaser = *trace;
  releaser.at = trace->replay->graph->nodes.items[trace->at].released_by;
  if (releaser.at)
    give(&releaser, PIECE_STRETCH, ns);
  else
    give(trace, PIECE_STALL, ns);
}

static void leave_by_host(struct tracer *trace) {
  const struct graph_node *node = &trace->replay->graph->nodes.items[trace->at];
  give(trace, PIECE_CALL, node->call_ns * trace->edit->operations[node->operation].call);
  give(trace, PIECE_STRETCH, stretch_ns(trace->replay, node));
  trace->at = node->follows;
  trace->on_device = false;
}

static void trace_command(struct tracer *trace) {
  const struct replayed_node *times = trace->replay->nodes;
  const struct graph_node *node = &trace->replay->graph->nodes.items[trace->at];
  const struct operation_edit *costs = &trace->edit->operations[node->operation];
  uint32_t awaited = latest_awaited(trace->replay, node);
  double latency = costs->is_aside ? 0 : node->latency_ns * costs->overhead;
  double handoff = costs->is_aside ? 0 : node->handoff_ns * costs->overhead;
  if (!costs->is_aside) {
    give(trace, PIECE_DEVICE, node->device_ns * costs->device);
    give_stall(trace, stall_ns(trace->replay, node) * costs->stall);
  }
  if (times[awaited].done + handoff >= times[trace->at].submitted + latency) {
    give(trace, PIECE_OVERHEAD, handoff);
    trace->at = awaited;
  } else {
    give(trace, PIECE_OVERHEAD, latency);
    leave_by_host(trace);
  }
}

static void trace_call(struct tracer *trace) {
  const struct replayed_node *time = &trace->replay->nodes[trace->at];
  const struct graph_node *node = &trace->replay->graph->nodes.items[trace->at];
  double return_ns = node->return_ns * trace->edit->operations[node->operation].call;
  uint32_t awaited = node->is_command ? trace->at : latest_awaited(trace->replay, node);
  if (waits(node, &trace->edit->operations[node->operation]) &&
      trace->replay->nodes[awaited].done + node->wake_ns >= time->submitted + return_ns) {
    give(trace, PIECE_WAKE, node->wake_ns);
    trace->at = awaited;
    trace->on_device = true;
  } else {
    give(trace, PIECE_RETURN, return_ns);
    leave_by_host(trace);
  }
}

void replay_trace(const struct replay *replay, const struct edit *edit, piece_taker *take,
                  void *state) {
  const struct replayed_node *last = &replay->nodes[replay->last];
  bool ends_on_device =
      replay->graph->nodes.items[replay->last].is_command && last->done > last->returned;
  struct tracer trace = {replay, edit, take, state, (uint32_t)replay->last, ends_on_device};
  while (trace.at) {
    if (trace.on_device)
      trace_command(&trace);
    else
      trace_call(&trace);
  }
}
