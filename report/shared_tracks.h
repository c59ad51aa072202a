/* Keeps a timeline readable when a process has very many threads or queues. Those that are in use
 * only briefly take turns on shared tracks. */
#pragma once

#include "merge/query.h"
#include "merge/stream/event.h"

/* Its users are threads of one process, or queues of one device, and never overlap in time. */
struct shared_track {
  const struct device *device;
  size_t number; /* from 1, among the tracks of such users */
};

struct shared_tracks {
  struct map users;
  ARRAY(struct track_user *) all;
  struct index pools;
};

/* Reads the profile once more if it has such a process. */
void shared_tracks_plan(struct shared_tracks *plan, struct profile *profile,
                        const struct query *query);
/* These are NULL if the event's thread, or the command's queue, has a track of its own. */
const struct shared_track *shared_track_of_thread(const struct shared_tracks *plan,
                                                  const struct event *event);
const struct shared_track *shared_track_of_queue(const struct shared_tracks *plan,
                                                 const struct event *command);
void shared_tracks_free(struct shared_tracks *plan);
