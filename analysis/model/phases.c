#include "analysis/model/phases.h"

/* From the first kernel, or else the first transfer, to the end of the last command. */
static struct interval time_of_work(const struct wait_graph *graph) {
  struct interval work = NO_INTERVAL;
  int64_t first_kernel = INT64_MAX;
  FOR_EACH (node, graph->nodes) {
    enum action action = node->is_command ? operation_of(graph, node)->key.action : ACTION_CALL;
    int64_t end = node->start + (int64_t)node->device_ns + 1;
    if (action < ACTION_MARKER)
      work = interval_joined(work, (struct interval){node->start, end});
    if (action <= ACTION_COMMUNICATION)
      first_kernel = MIN(first_kernel, node->start);
  }
  return (struct interval){first_kernel == INT64_MAX ? work.start : first_kernel, work.end};
}

/* A loop that was found by its pattern may be only a small part of the program's work. */
static bool stand_for_run(const struct wait_graph *graph, const struct steps *steps,
                          struct interval work) {
  uint64_t commands = 0;
  FOR_EACH_OPERATION (operation, graph)
    commands += operation->key.action < ACTION_MARKER ? operation->count : 0;
  bool has_most_commands = steps->count * steps->period.length >= commands - commands / 4;
  bool has_most_time = steps->steady.end - steps->steady.start >= (work.end - work.start) / 2;
  bool goes_on = work.end - steps->steady.end > steps->steady.end - steps->steady.start;
  return steps->range || has_most_time || (has_most_commands && !goes_on);
}

void divide_into_phases(struct wait_graph *graph, const struct steps *steps) {
  struct interval work = time_of_work(graph);
  graph->steps = steps && work.start < work.end && stand_for_run(graph, steps, work) ? steps : NULL;
  graph->steady = graph->steps ? steps->steady : work;
  size_t last_steady = 0;
  for (size_t at = 1; at < graph->nodes.count; at++) {
    const struct graph_node *node = &graph->nodes.items[at];
    if (node->is_command && node->start >= graph->steady.start && node->start < graph->steady.end) {
      graph->first_steady = graph->first_steady ? graph->first_steady : at;
      last_steady = at;
    }
  }
  for (size_t at = 1; at < graph->nodes.count; at++) {
    enum phase later = at <= last_steady ? PHASE_STEADY : PHASE_ENDING;
    graph->nodes.items[at].phase = (uint8_t)(at < graph->first_steady ? PHASE_START_UP : later);
  }
}

/* What the nodes add up to over the whole run, which for a sample differs from the true total. */
struct sample_sums {
  double count;
  double ns;
};

static void add_to_steady_state(const struct wait_graph *graph, const struct graph_node *node) {
  struct operation *operation = graph->operations.entries.items[node->operation];
  struct stretch_kind *kind = graph->stretches.entries.items[node->stretch];
  operation->steady_count += node->weight;
  operation->steady_device_ns += node->device_ns * node->weight;
  if (node == &graph->nodes.items[graph->first_steady])
    return;
  operation->steady_call_ns += node->call_ns * node->weight;
  kind->steady_ns += MAX(node->stretch_ns, 0) * node->weight;
}

void total_steady_state(struct wait_graph *graph) {
  struct sample_sums *sums = must(calloc(graph->operations.entries.count + 1, sizeof *sums));
  for (size_t at = 1; at < graph->nodes.count; at++) {
    const struct graph_node *node = &graph->nodes.items[at];
    struct operation *operation = graph->operations.entries.items[node->operation];
    operation->stall_ns += node->stall_ns * node->weight;
    operation->longest_stall_ns = MAX(operation->longest_stall_ns, node->stall_ns);
    operation->longest_call_ns = MAX(operation->longest_call_ns, (uint64_t)MAX(node->call_ns, 0));
    sums[node->operation].count += node->weight;
    sums[node->operation].ns += node->device_ns * node->weight;
    if (node->phase == PHASE_STEADY)
      add_to_steady_state(graph, node);
  }
  FOR_EACH (entry, graph->operations.entries) {
    struct operation *operation = *entry;
    operation->steady_count *= (double)operation->count / MAX(sums[operation->number].count, 1);
    operation->steady_device_ns *=
        (double)operation->device_ns / MAX(sums[operation->number].ns, 1);
  }
  free(sums);
}
