/* Adds the host's calls, waits and builds to their process's graph. */
#pragma once

#include "analysis/model/builder.h"

/* For a call, a run of calls, or one that never returned. */
void graph_take_call(struct graph_builder *builder, const struct event *call);
void graph_take_call_totals(struct graph_builder *builder, const struct event *totals);
void graph_take_wait(struct graph_builder *builder, const struct event *wait);
void graph_take_dependency(struct graph_builder *builder, const struct event *record);
void graph_take_other_signal(struct graph_builder *builder, const struct event *record);
void graph_take_build(struct graph_builder *builder, const struct event *build);
void graph_take_allocation(struct graph_builder *builder, const struct event *allocation);
