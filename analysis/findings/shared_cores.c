#include "analysis/findings/shared_cores.h"

/* 0 unless the main kernel fills a CPU device of several cores. */
static uint64_t cores_in_use(const struct wait_graph *graph) {
  const struct operation *main = NULL;
  FOR_EACH_OPERATION (operation, graph)
    if (operation->key.action == ACTION_KERNEL && (!main || operation->device_ns > main->device_ns))
      main = operation;
  if (!main || !is_on_cpu(main) || main->unused_ns > 0)
    return 0;
  uint64_t cores = main->key.device->compute_units;
  return cores > 1 && cores != GTAP_UNKNOWN ? cores : 0;
}

double cost_of_sharing_cores(const struct subject *subject, const struct replay *replay) {
  const struct wait_graph *graph = subject->graph;
  uint64_t cores = cores_in_use(graph);
  if (!cores)
    return 0;
  double running_ns = 0;
  for (size_t at = 0; at < graph->shares.count; at++) {
    const struct host_share *share = &graph->shares.items[at];
    if (!share->is_launching && share->place.state == GTAP_RUNNING)
      running_ns += subject->path->shares[at].ns[PHASE_STEADY];
  }
  double shortest_ns =
      subject->path->parts[PHASE_STEADY][PATH_KERNELS] + running_ns / (double)cores;
  return MAX(shortest_ns - replay->phase_ns[PHASE_STEADY], 0);
}
