/* Turns the recorded times of a tape into the costs of a graph's nodes. */
#pragma once

#include "analysis/model/tape.h"

/* `steps` may be NULL. */
void complete_graph(struct wait_graph *graph, struct tape *tape, const struct steps *steps);
