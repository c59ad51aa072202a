/* The timeline's tracks. */
#pragma once

#include "report/html/blocks.h"
#include "report/html/labels.h"
#include "report/shared_tracks.h"

enum timeline_kind {
  TRACK_RANGES,
  TRACK_CALLS,
  TRACK_QUEUE,
  TRACK_MEMORY,
  TRACK_NOT_RECORDED,
  TRACK_PATH,
  TRACK_KIND_COUNT
};

struct timeline_key {
  const struct process *process;
  const struct source *source; /* of a queue or of memory; collectors share threads */
  uint64_t id;                 /* a thread, a queue or a memory space */
  uint64_t kind;
  const struct device *device; /* of a queue */
  uint64_t is_rest;            /* it has the threads, or queues, that got no track of their own */
};

struct timeline_track {
  struct timeline_key key;
  uint32_t number;
  struct blocks blocks;
  /* Of the critical path: */
  uint64_t (*part_ns)[PATH_PART_COUNT]; /* for each block */
  bool is_sampled;
};

struct timeline {
  ARRAY(struct timeline_track *) tracks;
  struct labels labels;

  /* While the walk goes on: */
  struct shared_tracks shared;
  struct map by_key;
  struct timeline_track *recent[TRACK_KIND_COUNT];
  size_t (*tracks_of_process)[TRACK_KIND_COUNT];
  size_t allowance;
  size_t spare_blocks;
};
