/* The pass that sorts events into the timeline's rows, in memory that does not grow with them. */
#pragma once

#include "merge/stream/walk.h"
#include "report/html/tracks.h"

void page_timeline_begin(struct timeline *timeline, struct walk *walk);
/* After the walk: adds the critical path of the graph, which may be NULL, and brings the tracks
 * within their room. */
void page_timeline_finish(struct timeline *timeline, const struct wait_graph *graph,
                          const struct query *query);
void page_timeline_free(struct timeline *timeline);
