/* Adds a command to its process's graph, with the edges that its queue and its device give it. */
#pragma once

#include "analysis/model/builder.h"

void graph_take_launch(struct graph_builder *builder, const struct event *launch);
