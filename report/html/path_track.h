/* The critical path as a track of the timeline. */
#pragma once

#include "report/html/tracks.h"

/* Adds the pieces that lie in the window to an empty track. */
void path_track_fill(struct timeline *timeline, struct timeline_track *track,
                     const struct wait_graph *graph, struct interval window);
/* Once all blocks are final and sorted: divides the track's blocks into their parts, and marks the
 * commands that are on the path. */
void path_track_finish(struct timeline *timeline, struct timeline_track *track,
                       const struct wait_graph *graph, struct interval window);
