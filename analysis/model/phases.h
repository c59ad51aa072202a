/* Divides a graph into its start-up, its steady state and its ending. */
#pragma once

#include "analysis/model/graph.h"

/* Sets the nodes' phases. `steps` may be NULL. */
void divide_into_phases(struct wait_graph *graph, const struct steps *steps);
/* Fills in what the operations and the kinds of stretch have once the graph is complete. */
void total_steady_state(struct wait_graph *graph);
