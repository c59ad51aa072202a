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

struct program_use *program_use_of(struct wait_graph *graph, uint64_t program,
                                   const char *options) {
  uint64_t key = map_hash(program, options, options ? strlen(options) : 0);
  return index_entry(&graph->programs, &key, sizeof key, sizeof(struct program_use));
}

static uint64_t hash_of_function(const struct own_line *line) {
  const char *function = or_unknown(line->frame.function);
  return map_hash((uintptr_t)line->key.file, function, strlen(function));
}

void note_gpu_function(struct wait_graph *graph, const struct own_line *line) {
  map_put(&graph->gpu_functions, hash_of_function(line), graph);
}

bool is_in_gpu_function(const struct wait_graph *graph, const struct own_line *line) {
  return map_get(&graph->gpu_functions, hash_of_function(line));
}

void wait_graph_free(struct wait_graph *graph) {
  FOR_EACH (kind, graph->stretches.entries)
    index_free(&((struct stretch_kind *)*kind)->sampled);
  FOR_EACH (time, graph->helpers.entries)
    index_free(&((struct helper_time *)*time)->doings.entries);
  index_free(&graph->helpers);
  map_free(&graph->kernel_places);
  map_free(&graph->gpu_functions);
  index_free(&graph->operations);
  index_free(&graph->stretches);
  index_free(&graph->programs);
  free(graph->threads.items);
  free(graph->queues.items);
  free(graph->nodes.items);
  free(graph->shares.items);
}
