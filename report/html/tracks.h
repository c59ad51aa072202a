/* A profile's events, sorted into the timeline's rows, in memory that does not grow with them. */
#pragma once

#include "report/html/blocks.h"
#include "report/html/labels.h"

enum track_kind { TRACK_RANGES, TRACK_CALLS, TRACK_QUEUE, TRACK_MEMORY, TRACK_KIND_COUNT };

struct track_key {
  const struct process *process;
  const struct source *source; /* of a queue or of memory; collectors share threads */
  uint64_t id;                 /* a thread, a queue or a memory space */
  uint64_t kind;
};

struct track {
  struct track_key key;
  uint32_t number;
  bool is_rest; /* it has all the threads, or queues, that got no track of their own */
  struct blocks blocks;
};

struct tracks {
  ARRAY(struct track *) all;
  struct labels labels;
};

/* A call that had not returned lasts until `latest`. */
struct tracks tracks_collect(struct profile *profile, int64_t latest);
void tracks_free(struct tracks *tracks);
