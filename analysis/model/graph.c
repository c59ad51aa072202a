#include "analysis/model/graph.h"

const struct operation *next_operation(const struct wait_graph *graph,
                                       const struct operation *before) {
  for (size_t at = before ? before->number + 1 : 0; at < graph->operations.entries.count; at++) {
    const struct operation *operation = graph->operations.entries.items[at];
    if (operation->count)
      return operation;
  }
  return NULL;
}

bool launches_kernels(const struct wait_graph *graph, const void *line_or_library) {
  return line_or_library && map_get(&graph->kernel_places, (uintptr_t)line_or_library);
}

void wait_graph_free(struct wait_graph *graph) {
  FOR_EACH (kind, graph->stretches.entries)
    index_free(&((struct stretch_kind *)*kind)->sampled);
  FOR_EACH (time, graph->helpers.entries)
    index_free(&((struct helper_time *)*time)->doings.entries);
  index_free(&graph->helpers);
  map_free(&graph->kernel_places);
  index_free(&graph->operations);
  index_free(&graph->stretches);
  index_free(&graph->programs);
  free(graph->threads.items);
  free(graph->queues.items);
  free(graph->nodes.items);
  free(graph->shares.items);
}
