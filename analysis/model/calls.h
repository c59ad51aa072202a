/* What each event of a process means for its graph. */
#pragma once

#include "analysis/model/builder.h"

void graph_take_launch(struct graph_builder *builder, const struct event *launch);
/* For a call, a run of calls, or one that never returned. */
void graph_take_call(struct graph_builder *builder, const struct event *call);
void graph_take_call_totals(struct graph_builder *builder, const struct event *totals);
/* For an EVENT_WAIT, which tells when the call of a blocking transfer returned. */
void graph_take_blocking(struct graph_builder *builder, const struct event *wait);
/* For waits, dependencies and signals. */
void graph_take_record(struct graph_builder *builder, const struct event *record);
void graph_take_build(struct graph_builder *builder, const struct event *build);
void graph_take_allocation(struct graph_builder *builder, const struct event *allocation);
